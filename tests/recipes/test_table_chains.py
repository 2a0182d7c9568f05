"""Random chains that tools/transform_chains.py recorded in the real DataVec."""

import gzip
import json

import pytest

from tests.support.tables import RECORDED, judge

CHAINS = {
    f"{file.name.removesuffix('.jsonl.gz')}-{chain['seed']}": chain
    for file in sorted(RECORDED.iterdir())
    for chain in map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_agrees_with_datavec(name, tmp_path):
    verdict = judge(CHAINS[name], tmp_path)
    assert (verdict.refusal, verdict.faults) == ("", [])
    assert verdict.rows["the same features"]


def test_a_wrong_record_is_noticed(tmp_path):
    chain = next(iter(CHAINS.values()))
    shifted = [[*row[:-1], 0.123] if isinstance(row, list) else row for row in chain["results"]]
    assert judge(chain | {"results": shifted}, tmp_path).faults
