"""What the operator or a host says at one node holds at the others, and at a new one."""

import pytest

from gamehall.client import messages
from gamehall.kit import Refusal
from tests.service.support import fetch


def test_invitations_mutes_locks_and_bans_hold_at_every_node(cluster, capsys):
    first, second = cluster.start(2, "--members-only")

    def member(node, name):
        assert cluster.admin(first, "invite") == 0
        code, player = capsys.readouterr().out.strip().rpartition("=")[2], cluster.player(node)
        player.send(messages.SignUpRequest(name, code))
        return player, player.until(messages.MemberMessage).key

    (ann, _), (bob, key), (cy, _) = (
        member(first, "Ann"),
        member(second, "Bob"),
        member(second, "Cy"),
    )
    code = bob.join("", ann.open("").code).code
    ann.send(messages.LockRequest())
    ann.until(messages.NoticeMessage)
    with pytest.raises(Refusal, match="locked"):
        cy.watch(code)
    bob.send(messages.MuteRequest(0))
    assert bob.until(messages.MutedMessage).seats == [0]
    ann.send(messages.ChatRequest("boo"))
    ann.until(messages.ChatMessage)
    bob.send(messages.ChatRequest("hi"))
    assert bob.until(messages.ChatMessage).text == "hi"

    assert cluster.admin(first, "mute", "Bob") == 0
    bob.send(messages.ChatRequest("hi again"))
    assert "muted you" in bob.until(messages.ErrorMessage).reason
    assert cluster.admin(first, "ban", "Bob", "--reason=cheating") == 0
    assert bob.until(messages.LeftMessage).reason.endswith("cheating")
    assert cluster.admin(second, "sanctions") == cluster.admin(second, "members") == 0
    assert capsys.readouterr().out.count("Bob") == 5

    [third] = cluster.start(1, "--members-only")
    assert fetch(third.port, "/api/games", headers={"Game-Key": key})[0] == 403
    assert cluster.admin(second, "unban", "Bob") == 0
    assert fetch(third.port, "/api/games", headers={"Game-Key": key})[0] == 200
