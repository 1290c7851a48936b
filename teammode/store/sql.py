"""Made from `schema/` by `python -m teammode.store.schema`. Make changes there."""

# fmt: off
PROJECTS = (
    'SELECT project.id, project.root, project.settings FROM project ORDER BY project.root'
)
PROJECT_BY_ID = (
    'SELECT project.id, project.root, project.settings FROM project WHERE project.id = :id'
)
PROJECT_ID = (
    'SELECT project.id FROM project WHERE project.root = :root'
)
DROP_PROJECT = (
    'DELETE FROM project WHERE project.id = :id'
)
PUT_PROJECT = (
    'INSERT INTO project (root, settings) VALUES (:root, :settings) ON CONFLICT (root) DO UPDATE SET settings = '
    ':settings'
)
MOVE_PROJECT = (
    'UPDATE project SET root=:root WHERE project.id = :project'
)
TEAMS = (
    'SELECT team.id, team.project, team.live, team.request, team.version FROM team ORDER BY team.id'
)
LIVE_TEAMS = (
    'SELECT team.id, team.request, project.root, project.settings FROM team JOIN project ON project.id = '
    'team.project WHERE live'
)
ADD_TEAM = (
    'INSERT INTO team (project, live, request, revision, version) VALUES (:project, 1, 0, 0, 0)'
)
HEAD = (
    'SELECT team.version, team.revision, team.request, team.project FROM team WHERE team.id = :team'
)
SET_HEAD = (
    'UPDATE team SET live=:live, request=:request, revision=:revision, version=:version WHERE team.id = :team'
)
OUTDATE_TEAMS = (
    'UPDATE team SET version=(team.version + 1) WHERE team.project = :changed'
)
ADD_KEY = (
    'INSERT INTO seat_key (hash, team, seat) VALUES (:hash, :team, :seat)'
)
SEAT_OF_KEY = (
    'SELECT seat_key.team, seat_key.seat FROM seat_key WHERE seat_key.hash = :hash'
)
RECORDS_SINCE = (
    'SELECT record.request, record.kind, record.id, record.data FROM record WHERE record.team = :team AND '
    'record.request IN (0, :request) AND record.version > :version ORDER BY rowid'
)
PUT_RECORD = (
    'INSERT INTO record (team, request, kind, id, version, data) VALUES (:team, :request, :kind, :id, :version, '
    ':data) ON CONFLICT (team, request, kind, id) DO UPDATE SET version = :version, data = :data'
)
DROP_REMOVED = (
    'DELETE FROM record WHERE record.team = :team AND record.request IN (0, :request) AND record.data IS NULL'
)
REQUESTS = (
    'SELECT record.data FROM record WHERE record.team = :team AND record.request BETWEEN :first AND :last AND '
    "record.kind = 'request' ORDER BY record.request"
)
RECORDS = (
    'SELECT record.id, record.data FROM record WHERE record.team = :team AND record.request = :request AND '
    'record.kind = :kind AND record.data IS NOT NULL'
)
RECORD_BY_ID = (
    'SELECT record.id, record.data FROM record WHERE record.team = :team AND record.request = :request AND '
    'record.kind = :kind AND record.data IS NOT NULL AND record.id = :id'
)
PATTERN_RECORDS = (
    'SELECT record.id, record.data FROM record WHERE record.team = :team AND record.request = :request AND '
    "record.kind = :kind AND record.data IS NOT NULL AND (instr(record.id, x'2a') OR instr(record.id, x'3f'))"
)
ADD_EVENT = (
    'INSERT INTO event (team, revision, request, at, actor, kind, text, words, subject, "to", news) VALUES (:team, '
    ':revision, :request, :at, :actor, :kind, :text, :words, :subject, :to, :news)'
)
EVENT_BY_ID = (
    'SELECT event.revision, event.request, event.at, event.actor, event.kind, event.text, event.words, '
    'event.subject, event."to", event.news, event.id FROM event WHERE event.team = :team AND event.id = :id'
)
NEWS = (
    'SELECT event.revision, event.request, event.at, event.actor, event.kind, event.text, event.words, '
    'event.subject, event."to", event.news, event.id FROM event WHERE event.team = :team AND event.revision > '
    ':after AND event.news = 1 AND event.actor != :seat ORDER BY event.revision DESC, event.id DESC LIMIT :most '
    'OFFSET 0'
)
NEWS_COUNT = (
    'SELECT count(*) AS count_1 FROM event WHERE event.team = :team AND event.revision > :after AND event.news = 1 '
    'AND event.actor != :seat'
)
MAIL = (
    'SELECT event.revision, event.request, event.at, event.actor, event.kind, event.text, event.words, '
    'event.subject, event."to", event.news, event.id FROM event WHERE event.team = :team AND event.revision > '
    ':after AND instr(event."to", :seat) ORDER BY event.revision, event.id LIMIT :most OFFSET 0'
)
LATEST_EVENTS = (
    'SELECT event.revision, event.request, event.at, event.actor, event.kind, event.text, event.words, '
    'event.subject, event."to", event.news, event.id FROM event WHERE event.team = :team AND event.revision BETWEEN'
    " :first AND :last AND event.id < :before AND (:kinds = '[]' OR event.kind IN (SELECT anon_1.value FROM "
    "json_each(:kinds) AS anon_1)) AND (:containing = '' OR instr(casefold(event.text || ' ' || event.words), "
    ':containing)) ORDER BY event.revision DESC, event.id DESC LIMIT :most OFFSET 0'
)
MILESTONES = (
    'SELECT event.revision, event.request, event.at, event.actor, event.kind, event.text, event.words, '
    'event.subject, event."to", event.news, event.id FROM event WHERE event.team = :team AND event.at BETWEEN '
    ":start AND :end AND kind IN ('request', 'complete', 'cancel', 'submit', 'approve', 'changes', 'handoff', "
    "'run', 'final') AND event.kind IN (SELECT anon_1.value FROM json_each(:kinds) AS anon_1) ORDER BY event.at, "
    'event.id'
)
MILESTONE_REQUESTS = (
    'SELECT event.request FROM event WHERE event.team = :team AND event.at BETWEEN :start AND :end AND kind IN '
    "('request', 'complete', 'cancel', 'submit', 'approve', 'changes', 'handoff', 'run', 'final')"
)
ADD_CONFLICT = (
    'INSERT INTO "conflict" (project, team, request, kind, subject, file, description, at, resolution, resolved_at)'
    ' VALUES (:project, :team, :request, :kind, :subject, :file, :description, :at, :resolution, :resolved_at)'
)
RESOLVE_BY_ID = (
    'UPDATE "conflict" SET resolution=:resolution, resolved_at=:resolved_at WHERE "conflict".resolved_at IS NULL '
    'AND "conflict".project = :project AND "conflict".id = :id'
)
RESOLVE_KIND = (
    'UPDATE "conflict" SET resolution=:resolution, resolved_at=:resolved_at WHERE "conflict".resolved_at IS NULL '
    'AND "conflict".team = :team AND "conflict".request = :request AND "conflict".kind = :kind'
)
RESOLVE_SUBJECT = (
    'UPDATE "conflict" SET resolution=:resolution, resolved_at=:resolved_at WHERE "conflict".resolved_at IS NULL '
    'AND "conflict".team = :team AND "conflict".request = :request AND "conflict".kind = :kind AND '
    '"conflict".subject = :subject'
)
CONFLICT_BY_ID = (
    'SELECT "conflict".team, "conflict".request, "conflict".kind, "conflict".subject, "conflict".file, '
    '"conflict".description, "conflict".at, "conflict".resolution, "conflict".resolved_at, "conflict".id FROM '
    '"conflict" WHERE "conflict".project = :project AND "conflict".id = :id ORDER BY "conflict".id'
)
CONFLICTS_OF_REQUEST = (
    'SELECT "conflict".team, "conflict".request, "conflict".kind, "conflict".subject, "conflict".file, '
    '"conflict".description, "conflict".at, "conflict".resolution, "conflict".resolved_at, "conflict".id FROM '
    '"conflict" WHERE "conflict".team = :team AND "conflict".request = :request ORDER BY "conflict".id'
)
OPEN_CONFLICTS = (
    'SELECT "conflict".team, "conflict".request, "conflict".kind, "conflict".subject, "conflict".file, '
    '"conflict".description, "conflict".at, "conflict".resolution, "conflict".resolved_at, "conflict".id FROM '
    '"conflict" WHERE "conflict".project = :project AND "conflict".resolved_at IS NULL ORDER BY "conflict".id LIMIT'
    ' :most OFFSET 0'
)
OPEN_CONFLICT_COUNT = (
    'SELECT count(*) AS count_1 FROM "conflict" WHERE "conflict".project = :project AND "conflict".resolved_at IS '
    'NULL'
)
CONFLICTS_OPENED = (
    'SELECT "conflict".team, "conflict".request, "conflict".kind, "conflict".subject, "conflict".file, '
    '"conflict".description, "conflict".at, "conflict".resolution, "conflict".resolved_at, "conflict".id FROM '
    '"conflict" WHERE "conflict".project = :project AND "conflict".at >= :start AND "conflict".at < :end ORDER BY '
    '"conflict".id'
)
CONFLICTS_RESOLVED = (
    'SELECT "conflict".team, "conflict".request, "conflict".kind, "conflict".subject, "conflict".file, '
    '"conflict".description, "conflict".at, "conflict".resolution, "conflict".resolved_at, "conflict".id FROM '
    '"conflict" WHERE "conflict".project = :project AND "conflict".resolved_at >= :start AND "conflict".resolved_at'
    ' < :end ORDER BY "conflict".id'
)
CONFLICT_PAGE = (
    'SELECT "conflict".team, "conflict".request, "conflict".kind, "conflict".subject, "conflict".file, '
    '"conflict".description, "conflict".at, "conflict".resolution, "conflict".resolved_at, "conflict".id FROM '
    '"conflict" WHERE "conflict".project + 0 = :project AND "conflict".id > :after ORDER BY "conflict".id LIMIT '
    ':most OFFSET 0'
)
KEEP_SCRIPT = (
    'INSERT INTO workflow_script (project, digest, content, approved) VALUES (:project, :digest, :content, '
    ':approved) ON CONFLICT DO UPDATE SET approved = (workflow_script.approved = 1 OR :approved)'
)
SCRIPT_CONTENT = (
    'SELECT workflow_script.content FROM workflow_script WHERE workflow_script.project = :project AND '
    'workflow_script.digest = :digest'
)
SCRIPT_APPROVED = (
    'SELECT workflow_script.approved FROM workflow_script WHERE workflow_script.project = :project AND '
    'workflow_script.digest = :digest'
)
PUT_RUN = (
    'INSERT INTO workflow_run (id, project, state, stopping, data) VALUES (:id, :project, :state, :stopping, :data)'
    ' ON CONFLICT DO UPDATE SET project = :project, state = :state, stopping = :stopping, data = :data'
)
RUN_BY_ID = (
    'SELECT workflow_run.id, workflow_run.data FROM workflow_run WHERE workflow_run.id = :id'
)
LATEST_RUNS = (
    'SELECT workflow_run.id, workflow_run.data FROM workflow_run WHERE workflow_run.project = :project AND (:state '
    'IS NULL OR workflow_run.state = :state) ORDER BY workflow_run.id DESC LIMIT :most OFFSET 0'
)
STOP_RUN = (
    'UPDATE workflow_run SET stopping=1 WHERE workflow_run.id = :id'
)
RUN_STOPPING = (
    'SELECT workflow_run.stopping FROM workflow_run WHERE workflow_run.id = :id'
)
ADD_CALL = (
    'INSERT OR REPLACE INTO workflow_call (run, "key", number, allowed, data, prompt, answer) VALUES (:run, :key, '
    ':number, :allowed, :data, :prompt, :answer)'
)
CALL_DATA = (
    'SELECT workflow_call.data FROM workflow_call WHERE workflow_call.run = :run AND workflow_call."key" = :key'
)
CALL_TEXTS = (
    'SELECT workflow_call.prompt, workflow_call.answer FROM workflow_call WHERE workflow_call.run = :run AND '
    'workflow_call."key" = :key'
)
CALL_ALLOWED = (
    'SELECT workflow_call.allowed FROM workflow_call WHERE workflow_call.run = :run AND workflow_call."key" = :key'
)
CALLS = (
    'SELECT workflow_call.data FROM workflow_call WHERE workflow_call.run = :run ORDER BY workflow_call.number'
)
LAST_CALL_NUMBER = (
    'SELECT max(workflow_call.number) AS max_1 FROM workflow_call WHERE workflow_call.run = :run'
)
SET_CALL = (
    'UPDATE workflow_call SET allowed=:allowed, data=:data WHERE workflow_call.run = :run AND workflow_call."key" ='
    ' :key'
)
SET_CALL_ANSWER = (
    'UPDATE workflow_call SET data=:data, answer=:answer WHERE workflow_call.run = :run AND workflow_call."key" = '
    ':key'
)
DECIDE_CALL = (
    'UPDATE workflow_call SET allowed=:allowed WHERE workflow_call.run = :run AND workflow_call."key" = :key'
)
ADD_AGENT_CLAIM = (
    'INSERT INTO workflow_claim (run, agent, path) VALUES (:run, :agent, :path) ON CONFLICT DO NOTHING'
)
AGENT_CLAIMS = (
    'SELECT workflow_claim.run, workflow_claim.agent, workflow_claim.path FROM workflow_claim JOIN workflow_run ON '
    'workflow_run.id = workflow_claim.run WHERE workflow_run.project = :project'
)
RELEASE_RUN = (
    'DELETE FROM workflow_claim WHERE workflow_claim.run = :run'
)
RELEASE_AGENT = (
    'DELETE FROM workflow_claim WHERE workflow_claim.run = :run AND workflow_claim.agent = :agent'
)
ADD_LINE = (
    'INSERT INTO workflow_line (run, kind, text) VALUES (:run, :kind, :text)'
)
CLEAR_LINES = (
    'DELETE FROM workflow_line WHERE workflow_line.run = :run'
)
LATEST_LINES = (
    'SELECT workflow_line.kind, workflow_line.text, workflow_line.id FROM workflow_line WHERE workflow_line.run = '
    ':run AND workflow_line.id > :after AND workflow_line.kind IN (SELECT anon_1.value FROM json_each(:kinds) AS '
    'anon_1) ORDER BY workflow_line.id DESC LIMIT :most OFFSET 0'
)
