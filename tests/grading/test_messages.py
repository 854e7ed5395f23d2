"""What passes between the marker and a student's process."""

import io

import numpy as np
import pandas as pd
import pytest

from ols_widgets.grading.sandbox.messages import Returned, receive, send
from ols_widgets.grading.sandbox.values import Opaque, pack, unpack


@pytest.mark.parametrize("seed", range(5))
def test_values_cross_between_processes_unchanged(seed):
    random = np.random.default_rng(seed)
    array = random.normal(size=random.integers(1, 4, seed % 3 + 1)) * 10.0 ** random.integers(
        -99, 99
    )
    frame = pd.DataFrame({"x": random.normal(size=2), "group": ["a", "b"]}, index=[5, 7])
    stream = io.BytesIO()
    send(
        stream,
        Returned(pack((array, frame, {"n": np.int64(3), "b": [np.float32(0.5), None]}, len))),
    )
    back = unpack(receive(io.BytesIO(stream.getvalue())).value)
    np.testing.assert_array_equal(back[0], array, strict=True)
    pd.testing.assert_frame_equal(back[1], frame)
    assert back[2:] == ({"n": 3, "b": [0.5, None]}, Opaque("function"))


@pytest.mark.parametrize(
    "line",
    [b"", b"3", b"[" * 100_000, b'["Other", {}]', b'["Failed", {}]', b'["Failed", {"error": 1}]'],
    ids=lambda line: line[:25].decode(),
)
def test_anything_else_on_the_stream_is_refused(line):
    with pytest.raises(ValueError):
        receive(io.BytesIO(line))
