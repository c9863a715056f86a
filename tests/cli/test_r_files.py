from tests.formats.test_bnlearn import garden, written


def test_a_network_from_r_is_explained(mapind, tmp_path):
    (path := tmp_path / "garden.RData").write_bytes(written({"fitted": garden()}, "rda"))
    ran = mapind("explain", path, "-e", "rain=yes", "-e", "soil=loam", "-e", "crop=200", "-e", "sun=5", "-H", "wet")
    assert ran.status == 0 and '"wet: damp" (75.0%)' in ran.out
