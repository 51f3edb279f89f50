"""Every request and message, on any wire. The JSON protocol carries them as they are.

Seats count from 0, and a spectator's seat is null.
"""

# ruff: noqa: F403, F405

from gamehall.hall.messages.base import ClubRequest as ClubRequest
from gamehall.hall.messages.door import *
from gamehall.hall.messages.events import *
from gamehall.hall.messages.members import *
from gamehall.hall.messages.play import *
from gamehall.hall.messages.push import *

Request = (
    GamesRequest | LobbyRequest | PeekRequest | OpenRequest | JoinRequest | WatchRequest
    | ResumeRequest | LeaveRequest | AnswerRequest | SyncRequest | RobotRequest | ChatRequest
    | AgainRequest | HintRequest | PingRequest | RulesRequest | HurryRequest | BackRequest
    | HallRequest | MuteRequest | RemoveRequest | LockRequest

    | SignUpRequest | SignInRequest | LinkUpRequest | SignOutRequest | RenameRequest | EraseRequest
    | LinkRequest | DevicesRequest | RevokeRequest | MineRequest | ClaimRequest
    | PushRequest | SubscribeRequest | UnsubscribeRequest

    | CreateEventRequest | EventListRequest | FollowRequest | EnterRequest | PlayRequest
    | WithdrawRequest | AdmitRequest | StartRoundRequest | ExtendRoundRequest | EndRoundRequest
    | CorrectRequest | EndEventRequest | CompareRequest | EventLinkRequest
)  # fmt: skip

Message = (
    GamesMessage | LobbyMessage | SeatedMessage | TableMessage | ViewMessage | EventsMessage
    | PromptMessage | HintMessage | ChatMessage | NoticeMessage | LeftMessage | ErrorMessage
    | PongMessage | RulesMessage | HistoryMessage | HeartbeatMessage
    | HallMessage | MutedMessage

    | MemberMessage | GuestMessage | ClaimedMessage | LinkMessage | DevicesMessage | MineMessage
    | PushMessage

    | EventMessage | EventListMessage | EventStandingsMessage | ComparisonMessage | EventLinkMessage
)  # fmt: skip
