"""Finds mistakes in the settings and the input of training before any job starts."""

from storymind.config import NetworkSettings, Train
from storymind.core.errors import StorymindError
from storymind.core.labels import LabelSets, qualified
from storymind.core.records import Story
from storymind.states.examples import Splits
from storymind.states.manifest import Manifest


def check_tuning(
    labelled_stories: list[Story] | None, input_labels: LabelSets, rehearsal: object, manifest: Manifest
) -> None:
    _check_labelled(labelled_stories)
    if rehearsal and qualified(manifest.architecture.labels) != qualified(input_labels):
        raise StorymindError("the objective rehearsal needs the labels of `model`, and no others")


def check_training(
    labelled_stories: list[Story] | None, schedule: Train, network_in_use: NetworkSettings
) -> None:
    _check_labelled(labelled_stories)
    if schedule.calibrate != "none" and (
        network_in_use.design != "shared" or network_in_use.label_correlation
    ):
        raise StorymindError("train.calibrate needs the shared design, without label_correlation")
    if schedule.calibrate == "cued" and labelled_stories and not any(one.cues for one in labelled_stories):
        raise StorymindError("train.calibrate is cued, but the input has no cues")


def _check_labelled(stories: list[Story] | None) -> None:
    if stories:
        if not any(story.coded for story in stories):
            raise StorymindError("the input's labels are of desires; to train on them, set learn to desires")
        Splits(stories)
