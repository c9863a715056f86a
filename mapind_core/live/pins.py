"""The files that a live file is built from, each with its SHA-256 hash."""

PYODIDE_VERSION = "314.0.8"
PYTHON_VERSION = "3.14"  # the one inside that Pyodide
ABI_VERSION = "2026_0"  # of the wheels that it can load

PYODIDE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}

# MarkupSafe has no wheel for WebAssembly, but any of its wheels holds the plain Python that it uses where its extension
# cannot be loaded.
WHEELS = {
    "markupsafe-3.0.4-cp314-cp314-musllinux_1_2_x86_64.whl":
        "0d9c47709875fdb321452056622e930c52afbc07a7d780762fbb8b4d91ce6fa4",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl":
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}  # fmt: skip
