"""Arrays as `org.pybridge.Tensor`, over the same memory."""

from typing import Any

import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import borrowing, dtypes, forms, loans
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.mailbox import RANK, WORDS, address_of, give_back, take


def shareable(array: Array, copy: bool | None) -> Array:
    """Return the array in the layout that Java expects. A copy that was not asked for is read-only."""
    if not copy:
        flags = array.flags
        if flags.c_contiguous and flags.aligned and array.dtype.isnative:
            return array
        if copy is False:
            reason = "not in C order" if not flags.c_contiguous else "byte-swapped" if flags.aligned else "unaligned"
            raise forms.cannot_share("to_java", f"this {forms.describe(array)}", f"it is {reason}")
    result = backend.contiguous(array, dtypes.dtype_of(dtypes.code_of(array.dtype)))
    result.flags.writeable = bool(copy)
    return result


def send(array: Array, copy: bool | None = None, view: int | None = None) -> Any:
    """Return an array as `org.pybridge.Tensor`; or as a buffer, given its place in `dtypes.PRIMITIVES`."""
    dtype = array.dtype
    code = dtypes.code_of(dtype)
    writable = array.flags.carray
    if copy or not writable or not dtype.isnative:
        array = shareable(array, copy)
        writable = array.flags.writeable
    box, rank = take(), array.ndim
    key, owner, size = loans.lend(array)
    try:
        WORDS[RANK + 1 + rank].pack_into(
            box.memory, 0, code, not writable, key, owner, size, address_of(array), rank, *array.shape
        )
        result = box.make_tensor() if view is None else box.make_buffer(view)
    except BaseException:
        loans.arrays.pop(key, None)  # Java may never have heard of the loan, and so would never end it.
        raise
    give_back(box)
    return result


class _TensorForm(Form):
    name = "org.pybridge.Tensor"

    def fit(self, value: Any) -> int | None:
        return Fit.OWN if type(value) is np.ndarray else None

    def write(self, value: Any, copy: bool | None = None) -> Any:
        return send(self.require_array(value), copy)

    def read(self, obj: Any, copy: bool | None = None) -> Array:
        box = take()
        box.describe_tensor(obj)
        words = box.words
        dtype, read_only, key, dims = dtypes.dtype_of(words[0]), words[1], words[2], box.get_dims[words[RANK]]()
        give_back(box)
        if not key:
            return borrowing.borrow(obj.bytes(), dtypes.NATURAL["byte"], copy).view(dtype).reshape(dims)
        array = np.ndarray(dims, dtype, loans.arrays[key])
        if copy:
            return backend.contiguous(array)
        if read_only:
            array.flags.writeable = False
        return array


TENSOR = _TensorForm()
forms.register(TENSOR)
