import torch
from torch import nn

from zhspell.networks.adapters import add_adapters, merge_adapters


def test_adapters_start_as_no_change_and_merge_into_the_same_function():
    torch.manual_seed(0)
    network, states = nn.Sequential(nn.Linear(6, 8), nn.Linear(8, 4)), torch.randn(2, 3, 6)
    network[0].requires_grad_(False)
    names, before = list(network.state_dict()), network(states)
    add_adapters(network, rank=2)
    torch.testing.assert_close(network(states), before)
    learning = {name for name, weight in network.named_parameters() if weight.requires_grad}
    assert learning == {"1.adapter_in", "1.adapter_out", "1.linear.bias"}
    nn.init.normal_(network[1].adapter_out)
    adapted = network(states)
    assert not torch.allclose(adapted, before)
    merge_adapters(network)
    assert list(network.state_dict()) == names
    torch.testing.assert_close(network(states), adapted)
