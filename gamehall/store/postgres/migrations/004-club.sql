-- These have the same columns as in SQLite, whose migration says what they hold.
CREATE TABLE gamehall_members (
    id text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    look text NOT NULL UNIQUE,
    folded text NOT NULL UNIQUE,
    joined float8 NOT NULL,
    organiser bigint NOT NULL DEFAULT 0
);

CREATE TABLE gamehall_devices (
    id text COLLATE "C" PRIMARY KEY,
    member text COLLATE "C" NOT NULL,
    hash text NOT NULL UNIQUE,
    label text NOT NULL,
    added float8 NOT NULL,
    used float8 NOT NULL,
    push text
);
CREATE INDEX ON gamehall_devices (member);

CREATE TABLE gamehall_links (
    hash text PRIMARY KEY,
    member text COLLATE "C",
    expires float8 NOT NULL,
    used float8
);
CREATE INDEX ON gamehall_links (member);

CREATE TABLE gamehall_settings (
    name text PRIMARY KEY,
    value text NOT NULL
);

CREATE TABLE gamehall_seats (
    code text REFERENCES gamehall_tables ON DELETE CASCADE,
    member text COLLATE "C" NOT NULL,
    live bigint NOT NULL,
    PRIMARY KEY (code, member)
);
CREATE INDEX ON gamehall_seats (member, live, code);

CREATE TABLE gamehall_slow_tables (
    code text PRIMARY KEY REFERENCES gamehall_tables ON DELETE CASCADE,
    wake float8,
    wanting float8
);
CREATE INDEX ON gamehall_slow_tables (wake) WHERE wake IS NOT NULL;
CREATE INDEX ON gamehall_slow_tables (wanting) WHERE wanting IS NOT NULL;

CREATE TABLE gamehall_unsettled (
    match text PRIMARY KEY
);

CREATE TABLE gamehall_results (
    match text NOT NULL,
    seat bigint NOT NULL,
    game text COLLATE "C" NOT NULL,
    ended float8 NOT NULL,
    member text COLLATE "C",
    name text NOT NULL,
    robot bigint NOT NULL,
    total bigint,
    place bigint,
    outcome text NOT NULL,
    robot_share float8 NOT NULL,
    n bigint,
    PRIMARY KEY (match, seat)
);
CREATE INDEX ON gamehall_results (member, ended, match) WHERE member IS NOT NULL;
CREATE INDEX ON gamehall_results (game, n) WHERE n IS NOT NULL;

CREATE TABLE gamehall_ratings (
    game text COLLATE "C" NOT NULL,
    member text COLLATE "C" NOT NULL,
    n bigint NOT NULL,
    since float8 NOT NULL,
    until float8 NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    rating bigint NOT NULL,
    won bigint NOT NULL,
    drawn bigint NOT NULL,
    lost bigint NOT NULL,
    PRIMARY KEY (member, game, since, n)
);
CREATE INDEX ON gamehall_ratings (game, n);
CREATE INDEX ON gamehall_ratings (game, since, until, rating, n, member);
CREATE INDEX ON gamehall_ratings (game, rating DESC, n, member, since, until);
CREATE INDEX ON gamehall_ratings (game, rating DESC, n, member, since, until)
WHERE until = 1e18;
