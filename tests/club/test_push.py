"""Web Push. The hall runs on a Clock, and only the courier has a real socket."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import gatherResults

from gamehall.club.courier import Courier
from gamehall.kit import Refusal
from gamehall.server.options import CannotStart, Options
from gamehall.store.club import sanctions
from gamehall.store.club.sanctions import Sanction
from tests.club.push_service import PushService
from tests.club.support import DAY, Clubhouse, Device


@pytest.fixture
def service():
    with PushService() as service:
        yield service


@pytest.fixture
def club(seeded, service):
    club = Clubhouse()
    club.club.push.courier = Courier(reactor, [service.origin])
    tell, club.sending = club.hall.context.on_asked, []
    club.hall.context.on_asked = lambda *asked: club.sending.append(tell(*asked))
    return club


def ask_ann(ann, other):
    """A slow game begins while Ann is away, and she is the first to be asked."""
    ann.call("open", game="race", days=3)
    ann.call("leave")
    other.call("join", table=ann.code, name="<b>Guest</b>")


@ensureDeferred
async def test_each_subscribed_device_gets_one_signed_push_that_only_it_reads(club, service, ann):
    key = ann.call("subscribe", **service.subscription(), site="https://club.example:8443")["key"]
    ann.another().call("subscribe", **service.subscription("202"))
    ann.another()
    ask_ann(ann, Device(club))
    club.skip(DAY)
    await gatherResults(club.sending)
    phone, laptop = sorted(service.pushes, key=lambda push: push["path"])
    words = {"title": "Your turn in Race", "body": "With <b>Guest</b>", "table": ann.code}
    assert phone["data"] == laptop["data"] == words
    assert (phone["key"], phone["aud"], phone["sub"]) == (
        key,
        service.origin,
        "https://club.example",
    )
    assert laptop["sub"].startswith("mailto:")
    assert (phone["headers"]["TTL"], phone["headers"]["Content-Encoding"]) == (
        "259200",
        "aes128gcm",
    )
    assert ann.code not in str(phone["headers"])


@pytest.mark.parametrize("how", ["unsubscribe", "revoke", "look", "unlist", "ban"])
@ensureDeferred
async def test_nothing_is_sent(club, service, ann, bob, how):
    laptop = ann.another()
    laptop.call("subscribe", **service.subscription())
    if how == "unsubscribe":
        assert laptop.call("unsubscribe")["endpoint"] is None
    elif how == "revoke":
        laptop.call("sign_out")
    elif how == "unlist":
        club.club.push.courier = Courier(reactor, [])
    if how == "ban":
        ann.call("open", game="race", days=3)
        ann.call("leave")
        await club.store.club.write(sanctions.impose, Sanction("ban", ann.id, None, ""))
        await club.hall.doorman.changed()
        bob.call("join", table=ann.code)
        await club.store.club.write(sanctions.lift, "ban", ann.id)
        await club.hall.doorman.changed()
        club.wait()
        ann = ann.again()
    elif how == "look":
        club.seat(ann, bob, days=3)
    else:
        ask_ann(ann, bob)
    await gatherResults(club.sending)
    assert ann.tables[0]["your_turn"] and service.pushes == []


@pytest.mark.parametrize(
    ("path", "kept", "fault"),
    [
        ("410", False, None),
        ("404", False, None),
        ("500", True, "status 500"),
        ("307", True, "status 307"),
        ("slow", True, "no answer"),
    ],
)
@ensureDeferred
async def test_a_failing_service_delays_no_move(club, service, ann, bob, logged, path, kept, fault):
    if path == "slow":
        club.club.push.courier.PATIENCE = 0.05
    endpoint = ann.call("subscribe", **service.subscription(path))["endpoint"]
    ask_ann(ann, bob)
    ann.call("join", table=ann.code)
    ann.says(1)
    assert bob.listen().prompt and not club.sending[0].called
    await gatherResults(club.sending)
    assert {push["path"] for push in service.pushes} <= {f"/{path}"}
    assert ann.call("push")["endpoint"] == (endpoint if kept else None)
    warnings = [line for line in logged if line.startswith("Pushes")]
    assert warnings == ([f"Pushes to {service.origin} are failing: {fault}"] if fault else [])


@ensureDeferred
async def test_a_service_that_is_gone_is_logged_once_and_its_queue_is_bounded(
    club, service, ann, bob, logged
):
    courier = club.club.push.courier
    courier.AT_ONCE, courier.MOST_WAITING = 1, 2
    for device in ann, *(ann.another() for _ in range(4)):
        device.call("subscribe", **service.subscription())
    service.__exit__()
    ask_ann(ann, bob)
    await gatherResults(club.sending)
    [warning] = [line for line in logged if line.startswith("Pushes")]
    assert warning.endswith("too many are waiting")
    assert ann.call("push")["endpoint"]


def test_the_key_and_a_subscription_outlast_a_restart(club, service, ann):
    before = ann.call("subscribe", **service.subscription())
    assert ann.again(Clubhouse(after=club)).call("push") == before
    assert ann.another().call("push") == {**before, "endpoint": None}


@pytest.mark.parametrize(
    "host",
    [
        "fcm.googleapis.com",
        "fcm.googleapis.com:443",
        "updates.push.services.mozilla.com",
        "web.push.apple.com",
        "wns2-par02p.notify.windows.com",
    ],
)
def test_the_browsers_own_services_are_known(host):
    assert Courier(None, []).service_of(f"https://{host}/w/?token=a%2Bb") in host


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "https://push.example/a",
        "https://listed.example:444/a",
        "http://listed.example/a",
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.example/a",
        "https://fcm.googleapis.com@push.example/a",
        "https://push.example\\.push.apple.com/a",
        "https://push.example#.push.apple.com/a",
        "https://notpush.apple.com/a",
        "https://listed.example/a\r\nX: y",
        "https://listed.example/" + "a" * 3000,
    ],
    ids=lambda endpoint: endpoint[:45],
)
def test_no_other_is(endpoint):
    with pytest.raises(Refusal):
        Courier(None, ["https://listed.example"]).service_of(endpoint)


def test_a_bad_subscription_is_refused_and_the_last_is_kept(club, service, ann):
    good = service.subscription()
    assert Device(club).refusal("subscribe", **good)[1] == "sign in first"
    ann.call("subscribe", **good)
    for bad in {"auth": "é"}, {"auth": "AAAA"}, {"p256dh": "B" + "A" * 86}, {"endpoint": "nowhere"}:
        assert ann.refusal("subscribe", **good | bad)[0] == "malformed"
    reason = ann.refusal("subscribe", **good | {"endpoint": "https://push.example/a"})[1]
    assert "no pushes to https://push.example" in reason
    assert ann.call("push")["endpoint"] == good["endpoint"]


def test_the_operator_lists_a_service_by_its_site():
    def listed(url):
        options = Options()
        options.parseOptions(["--push-service", url])
        return options.config().policy.push_services

    assert listed(" HTTPS://Push.Example:443/ ") == ("https://push.example",)
    for url in "push.example", "https://push.example/path":
        with pytest.raises(CannotStart, match="--push-service is a site such as"):
            listed(url)
