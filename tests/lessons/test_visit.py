"""The record by which a student's predictions outlive the server."""

import json
from dataclasses import replace

from mapind_core.lessons import reading
from mapind_core.lessons.library import library
from mapind_core.lessons.visit import Visit
from tests.lessons.test_files import ONE_FILE


def answered(lesson):
    visit = Visit(lesson)
    for visit.at in range(len(lesson.steps)):
        visit.predict([0, 1, None][visit.at % 3])
    return visit


def test_a_record_brings_back_every_prediction():
    for lesson in library().lessons.values():
        visit = answered(lesson)
        assert Visit.resumed(lesson, json.loads(json.dumps(visit.record()))) == visit


def test_a_record_is_not_used_for_an_edited_lesson():
    lesson = reading.opened(ONE_FILE.encode(), "lawn.toml")
    edited = reading.opened(ONE_FILE.replace("A wet lawn", "A dry lawn").encode(), "lawn.toml")
    assert Visit.resumed(edited, answered(lesson).record()) is None


def test_a_prediction_for_a_changed_scene_is_not_recorded_as_one_for_the_script_s():
    lesson = library().lesson("d-separation")
    visit = Visit(lesson, next(at for at, step in enumerate(lesson.steps) if step.script.open))
    visit.change(replace(visit.scene, between=visit.scene.between[::-1]))
    visit.predict(0)
    assert visit.prediction is not None
    assert visit.record()["choices"] == {}


def test_a_record_of_version_0_1_is_still_taken():
    step = b"[[step]]\ntitle='B'\nquestion='C'\nreveal='D'\nchoices={Yes='true',No='false'}"
    lesson = reading.opened(b"title='A'\nnetwork='asia'\n" + step, "a.toml")
    digest = "a37f93a38743791b7150038925181ad9206f1f46cae1ceba7a0538246c85a32b"
    assert Visit.resumed(lesson, {"script": digest, "at": 1, "choices": {"0": 0}}).score == (1, 1)
