"""The paper's node encoder, which reads a story once for each node and task."""

import bisect
from collections import defaultdict

import torch
from torch import Tensor

from storymind.core.errors import StorymindError
from storymind.core.parallel import Mapper
from storymind.nn.runtime import Runtime
from storymind.states.encoder_input import Reading, Script, Window
from storymind.states.manifest import EncoderWeights
from storymind.states.story_encoder import WINDOWS_PER_PASS, ScriptEncoder

# A node's context is at most this many of its character's sentences on either side; more never fit.
CONTEXT_REACH = 10


class NodeEncoder(ScriptEncoder):
    """Lee et al. (2021), section 3.2: the first token's state of `(sentence, context + label sentence)`.

    The context is the sentences that the character appears in. A node joins one such vector for each task.
    """

    def __init__(self, weights: EncoderWeights, runtime: Runtime, for_training: bool = False) -> None:
        super().__init__(weights, runtime, for_training)
        self.label_lists = self._tokens([f"is {', '.join(of_task)}." for of_task in weights.labels.values()])
        self.width = len(weights.labels) * self.backbone.config.hidden_size

    def read(self, script: Script) -> Reading:
        names = {name for _, name in script.nodes}
        encoded = self._tokens(
            [text[1:-1] if place in names else text for place, text in enumerate(script.pieces)]
        )
        appearances = defaultdict(list)
        for sentence, name in script.nodes:
            appearances[script.pieces[name]].append(sentence)
        windows = []
        for sentence, name in script.nodes:
            own = appearances[script.pieces[name]]
            place = bisect.bisect_left(own, sentence)
            near = own[max(place - CONTEXT_REACH, 0) : place + CONTEXT_REACH + 1]
            context = [token for other in near for token in encoded[other]]
            windows += [
                self._pair(encoded[sentence], context, encoded[name] + ends) for ends in self.label_lists
            ]
        return Reading(script, windows)

    def _pair(self, sentence: list[int], context: list[int], label_sentence: list[int]) -> Window:
        """The label sentence stays whole; the longer of the other two is cut first."""
        specials = self.tokenizer.num_special_tokens_to_add(pair=True)
        room = self.settings.window_tokens - specials - len(label_sentence)
        if room < 2:
            raise StorymindError("encoder.window_tokens leaves no room beside the label sentence; raise it")
        sentence = sentence[: max(room - len(context), room // 2)]
        separator = self.tokenizer.sep_token_id
        second = context[: room - len(sentence)] + label_sentence
        return Window(
            [self.tokenizer.cls_token_id, *sentence, *[separator] * (specials - 2), *second, separator], []
        )

    def encode(self, readings: list[Reading]) -> Tensor:
        windows = [window.ids for reading in readings for window in reading.windows]
        firsts = [
            self._token_states(windows[start : start + WINDOWS_PER_PASS])[:, 0]
            for start in range(0, len(windows), WINDOWS_PER_PASS)
        ]
        return torch.cat(firsts or [torch.empty(0)]).view(-1, self.width)

    def embed(self, script: Script, mapper: Mapper = map) -> tuple[Tensor, Tensor]:
        nodes = self.encode([self.read(script)]).cpu()
        owners = torch.tensor([sentence for sentence, _ in script.nodes], dtype=torch.long)
        return nodes, torch.zeros(len(script.pieces), self.width).index_add(0, owners, nodes)[
            script.sentences
        ]
