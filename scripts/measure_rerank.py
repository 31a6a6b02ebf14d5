"""Tune the reranking weight on Tatoeba's validation set, then measure it on the test set."""

from argparse import ArgumentParser
from collections.abc import Sequence

from nmt_tutorial import BertScorer, Translator
from nmt_tutorial.cli.streams import iterate_chunks
from nmt_tutorial.corpus import load_corpus
from nmt_tutorial.metrics import evaluate
from nmt_tutorial.reranking import (
    Candidate,
    bleu_by_weight,
    oracle,
    paired_bootstrap,
    propose,
    winners,
)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--valid", type=int, metavar="N", help="tune on the first N pairs only")
    parser.add_argument("--test", type=int, metavar="N", help="test on the first N pairs only")
    args = parser.parse_args()
    corpus = load_corpus("tatoeba-zh-en")
    translator, scorer = Translator.pretrained(), BertScorer("google-bert/bert-base-uncased")

    def propose_candidates(sources: Sequence[str]) -> list[list[Candidate]]:
        chunks = iterate_chunks(sources, 100, len(sources))
        return [candidates for chunk in chunks for candidates in propose(translator, scorer, chunk)]

    sources, references = zip(*corpus.valid[: args.valid])
    curve = bleu_by_weight(propose_candidates(sources), references)
    weight = max(curve, key=curve.__getitem__)
    print("validation BLEU by weight:", {w: round(bleu, 2) for w, bleu in curve.items()})

    sources, references = zip(*corpus.test[: args.test])
    lists = propose_candidates(sources)
    before, after = winners(lists, 0), winners(lists, weight)
    print(f"translator\n{evaluate(before, references)}")
    print(f"reranked, weight {weight}\n{evaluate(after, references)}")
    print(f"oracle\n{evaluate(oracle(lists, references), references)}")
    low, high = paired_bootstrap(before, after, references)
    changed = sum(old != new for old, new in zip(before, after))
    print(f"{changed} translations changed; 95% interval for the change {low:+.2f} to {high:+.2f}")


if __name__ == "__main__":
    main()
