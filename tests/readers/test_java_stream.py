"""Java's object streams, read as data. tools/wrapped/Streams.java wrote the sample."""

import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.readers.java_stream import MAGIC, JavaEnum, read_stream, texts
from tests.support.cases import ROOT

SAMPLE = (ROOT / "streams" / "values.ser").read_bytes()
# The start of the description of a serialisable class A with no fields.
CLASS_A = b"\x72\0\x01A" + bytes(8) + b"\x02\0\0\x78"
FIRST = b"\x71\0\x7e\0\0"


def test_an_object_has_its_fields_and_what_it_wrote():
    ring = read_stream(SAMPLE)[0]
    assert ring.is_a("Streams$Base")
    assert ring.fields["next"] is ring
    assert (ring.fields["count"], ring.fields["weights"].tolist()) == (-5, [0.5, -2])
    assert ring.fields["state"] == JavaEnum("java.lang.Thread$State", "NEW")
    assert ring.written == {"Streams$Ring": [bytes(1500), "after"]}


def test_arrays_and_lists_give_their_strings():
    ring, unordered, *lists = read_stream(SAMPLE)
    assert [texts(each) for each in lists] == [["no", "007", "a\0猫😀"]] * 6
    assert (texts(ring), texts(unordered)) == (None, None)


def test_a_stream_that_is_cut_inside_a_value_is_refused():
    for length in range(len(MAGIC) + 1, 1700, 7):
        with pytest.raises(ConversionError, match="ends early"):
            read_stream(SAMPLE[:length])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x73" + CLASS_A + FIRST, "inside its own description"),
        (FIRST, "does not hold"),
        (b"\x73" * 1000, "nests deeper"),
        (b"\x75" + CLASS_A + b"\x70\x7f\xff\xff\xff", "ends early"),
        (b"\x7a\xff\xff\xff\xff", "negative length"),
        (b"\x73\x74\0\0", "a class is due"),
        (b"\x7b", "Java failed"),
        (b"\x00", "where a value is due"),
    ],
)
def test_a_damaged_stream_is_refused(content, cause):
    with pytest.raises(ConversionError, match=cause):
        read_stream(MAGIC + content)
