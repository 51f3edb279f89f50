"""What /healthz says."""

from twisted.internet import defer
from twisted.internet.defer import Deferred

from gamehall.admin.commands import drain_report
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.interfaces import StoreError


class Health:
    """Anyone may ask and a check is a real write, so one check serves all who ask for a while."""

    FRESH, PATIENCE = 1.0, 3.0

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._clock = hall.clock
        self._checked = -self.FRESH
        self._fault = ""
        self._checking = False
        self._waiters: set[Deferred[None]] = set()

    async def check(self) -> None:
        """Raises, with the reason, unless players should be sent here."""
        if not self._checking and self._clock.seconds() - self._checked >= self.FRESH:
            self._checking = True
            Deferred.fromCoroutine(self._check_store())
        if self._checking:
            waiter: Deferred[None] = Deferred(self._waiters.discard)
            self._waiters.add(waiter)
            try:
                await waiter.addTimeout(self.PATIENCE, self._clock)
            except defer.TimeoutError:
                raise StoreError("the store is not answering") from None
        if fault := self._hall.journal.trouble or self._fault:
            raise StoreError(fault)
        if self._hall.context.draining:
            raise Refusal(drain_report(self._hall), "unavailable")

    async def _check_store(self) -> None:
        try:
            await self._hall.check_health()
            self._fault = ""
        except Exception as error:
            self._fault = str(error) or type(error).__name__
        self._checking, self._checked = False, self._clock.seconds()
        while self._waiters:
            self._waiters.pop().callback(None)
