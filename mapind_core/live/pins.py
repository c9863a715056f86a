"""The files that a live file is built from, each with its SHA-256 hash."""

PYODIDE_VERSION = "314.0.8"
PYTHON_VERSION = "3.14"  # the one inside that Pyodide

PYODIDE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}

# pydantic needs exactly this pydantic-core. MarkupSafe has no wheel for WebAssembly, but any of its wheels holds the
# plain Python that it uses where its extension cannot be loaded.
WHEELS = {
    "annotated_types-0.9.0-py3-none-any.whl":
        "aaec44242fa1ca64010f6ee8b9f5c19108ad9d0ffed1bdf51a6676c639261ed0",
    "markupsafe-3.0.4-cp314-cp314-musllinux_1_2_x86_64.whl":
        "0d9c47709875fdb321452056622e930c52afbc07a7d780762fbb8b4d91ce6fa4",
    "networkx-3.7-py3-none-any.whl":
        "e3fd2c13a7814cee3746340d8d7f8598a67f16a58bf47fb7f8793fab6efca1b0",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl":
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "pydantic-2.14.4-py3-none-any.whl":
        "653a2ad9f6d8858529c77c72717d0ea991d6c6837fe683246b2f4b2bbfc3fadc",
    "pydantic_core-2.50.5-cp314-cp314-pyemscripten_2026_0_wasm32.whl":
        "b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1",
    "typing_extensions-4.16.0-py3-none-any.whl":
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    "typing_inspection-0.4.5-py3-none-any.whl":
        "bc210535442b39e1bf2805e0c7a17dfd6a4ace760c84c7f7d16245d23a6b1c39",
}  # fmt: skip
