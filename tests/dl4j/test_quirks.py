"""Files that state too little or too much, and faults of DL4J that the conversion leaves out."""

import pytest

from nd4j2onnx import ConversionWarning
from tests.dl4j.edited import Edited


@pytest.mark.parametrize("name", ["merge_cnn_nhwc", "merge_rnn_nwc"])
def test_beta7_merges_the_channels_although_it_saves_no_axis(tmp_path, name):
    edited = Edited(name, tmp_path)
    merge = edited.configuration["vertices"]["y"]
    del merge["mergeAxis"], merge["modified"]
    with pytest.warns(ConversionWarning, match="did not save its axis"):
        edited.case.check(edited.convert())
