"""The characters model's `model.json`. Nothing here imports torch."""

from storymind.config import CharacterEncoder
from storymind.nn.stored import Stored


class CharactersManifest(Stored):
    encoder: CharacterEncoder
