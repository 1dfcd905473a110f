import pytest
import torch

from storymind.core.cache import StoryCache
from storymind.core.records import Character, Desire, Desires, Edge, Graph, Node, Sentence, Story
from storymind.desires.judge import judge
from storymind.nn.runtime import Runtime
from storymind.nn.stored import SHIPPED
from storymind.nn.tensors import trainable
from storymind.states.embed import embed
from storymind.states.predict import predict
from storymind.states.tune import JointModel
from storymind.states.warm_start import Start

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def graph_of(*texts):
    sentences = [Sentence(number, 0, len(text), 1, 1, text) for number, text in enumerate(texts, 1)]
    nodes = [Node(sentence.number, 1) for sentence in sentences]
    return Graph("s", "", sentences, [Character(1, "Al", [], False, "")], nodes, [Edge(0, 1, "CNEXT")])


GRAPHS = [graph_of("Al wanted to win.", "He lost."), graph_of("Al wanted to win.", "He won, " * 120)]
STATES = SHIPPED / "states"


def test_cuda_scores_states_and_desires_as_the_cpu_does():
    def results(runtime):
        scores = predict(GRAPHS, list(embed(GRAPHS, STATES, runtime, StoryCache())), STATES)
        desires = [Desires("s", [Desire(1, 1, 3, 9, "want to", "to win", "In the end, Al did win.")])] * 2
        verdicts = judge([Story("s", "")] * 2, GRAPHS, desires, SHIPPED / "desires", runtime, StoryCache())
        chances = torch.tensor([found.verdicts[0].p_fulfilled for found in verdicts])
        return torch.cat([chances, *(torch.tensor(scored.logits).sigmoid().flatten() for scored in scores)])

    on_cuda, on_cpu = results(Runtime.choose("cuda", "auto")), results(Runtime.choose("cpu", "float32"))
    torch.testing.assert_close(on_cuda, on_cpu, atol=0.03, rtol=0)


def test_a_padded_batch_has_finite_gradients():
    model = JointModel(Start.of(STATES, []), Runtime.choose("cuda", "auto"), seed=0).train()
    model.network(model.encoder(GRAPHS), GRAPHS).sum().backward()
    assert all(
        weight.grad.isfinite().all() for weight in trainable(model).values() if weight.grad is not None
    )
