import json
import pickle
import shutil

import numpy as np
import pytest

import rennet
from rennet import folder


@pytest.fixture
def path(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


def edit(path, change):
    fields = json.loads((path / folder.MANIFEST).read_text())
    change(fields)
    (path / folder.MANIFEST).write_text(json.dumps(fields))


def file_of(path, role):
    return path / folder.read_manifest(path).files[role].name


def replace_file(path, role, data):
    """With a checksum to match."""
    stored = folder.store(path, role, ".safetensors", data)
    edit(path, lambda fields: fields["files"].update({role: stored.model_dump()}))


@pytest.mark.parametrize("role", ["weights", "source", "target"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:-1] + bytes([data[-1] ^ 1])]
)
def test_a_cut_off_or_altered_file_is_refused_by_name(role, damage, path):
    file = file_of(path, role)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(rennet.Error, match=f"{file.name} fails its checksum"):
        rennet.load(path)


def test_a_missing_file_is_refused_by_name(path):
    file = file_of(path, "weights")
    file.unlink()
    with pytest.raises(rennet.Error, match=f"lacks '{file.name}'"):
        rennet.load(path)


@pytest.mark.parametrize("text", ["", '{"format": 1, "sett', "[]", '{"name": "app"}', "[" * 10**5])
def test_a_cut_off_or_foreign_manifest_is_refused(text, path):
    (path / folder.MANIFEST).write_text(text)
    with pytest.raises(rennet.Error, match=r"manifest\.json is damaged"):
        rennet.load(path)


def test_a_manifest_that_an_editor_saved_still_opens(path):
    before, file = folder.read_manifest(path), path / folder.MANIFEST
    file.write_text(file.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert folder.open_model(path).manifest == before


def test_a_newer_format_is_refused_whatever_else_it_holds(path):
    (path / folder.MANIFEST).write_text(json.dumps({"format": folder.FORMAT + 1, "new": True}))
    with pytest.raises(rennet.Error, match=rf"format {folder.FORMAT + 1}, .*newer.*Upgrade"):
        rennet.load(path)


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_a_manifest_that_points_outside_is_refused(way, path, tmp_path):
    outside = file_of(path, "weights").rename(tmp_path / "outside")
    (path / "link").symlink_to(outside)
    name = {"relative": "../outside", "absolute": str(outside), "link": "link"}[way]
    edit(path, lambda fields: fields["files"]["weights"].update(name=name))
    with pytest.raises(rennet.Error, match="points outside its folder"):
        rennet.load(path)


@pytest.mark.parametrize("name", ["", "a\0b", "a" * 5000])
def test_an_impossible_file_name_is_refused(name, path):
    edit(path, lambda fields: fields["files"]["weights"].update(name=name))
    with pytest.raises(rennet.Error, match=r"lacks|outside"):
        rennet.load(path)


@pytest.mark.parametrize("role", ["weights", "source"])
def test_a_pickle_is_not_run(role, path, tmp_path):
    class Toucher:
        def __reduce__(self):
            return (tmp_path / "touched").touch, ()

    replace_file(path, role, pickle.dumps(Toucher()))
    with pytest.raises(rennet.Error, match="not in rennet's format"):
        rennet.load(path)
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize("engine", ["onnx", "torch"])
@pytest.mark.parametrize(
    "change", [{"decoder_layers": 3}, {"embedding_size": 64, "hidden_size": 64}]
)
def test_settings_that_do_not_fit_the_weights_are_refused(change, engine, path):
    edit(path, lambda fields: fields["settings"]["model"].update(change))
    with pytest.raises(rennet.Error, match=r"the model's weights .*settings"):
        rennet.load(path, engine=engine).translate("Le chat voit un loup.")


def test_a_commit_in_the_middle_of_opening_gives_the_new_model(path, monkeypatch):
    manifest, read_arrays = folder.read_manifest(path), folder.read_arrays

    def overtaken(*arguments):
        monkeypatch.setattr(folder, "read_arrays", read_arrays)
        files = manifest.files | {
            "weights": folder.store_arrays(path, "weights", {"w": np.ones(1)})
        }
        folder.commit(path, manifest.model_copy(update={"files": files}))
        return read_arrays(*arguments)

    monkeypatch.setattr(folder, "read_arrays", overtaken)
    assert list(folder.open_model(path).weights) == ["w"]


def test_the_bundled_model_is_under_fifteen_megabytes():
    assert sum(file.stat().st_size for file in folder.BUNDLED.iterdir()) <= 15_000_000
