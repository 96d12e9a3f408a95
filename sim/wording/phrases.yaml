# The words of every finding, as Mustache templates. An effect or a cause is a clause, and a remedy
# or a detail is whole sentences. A value is shown in the unit that ends its name, and `_share` is a
# whole percentage. A count N also gives N:s, N:is and N:one, for agreement.

# Messages.
backlog_grows: "only {{completed_per_s}} of {{offered_per_s}} completes and the
  backlog{{#source}} of {{.}}{{/source}} is still growing"
backlog_piles_up: "from {{from_s}} to {{to_s}} only {{completed_per_s}} of {{offered_per_s}}
  completes and the backlog{{#source}} of {{.}}{{/source}} reaches {{height}}"
backlog_ends: "{{#cleared_s}}The backlog is gone at {{.}}.{{/cleared_s}}{{^cleared_s}}A backlog of
  {{left}} remains at the end.{{/cleared_s}}{{^times:one}} This happens {{times}} times.{{/times:one}}"
messages_wait: "between {{from_s}} and {{to_s}} messages wait up to {{lag_s}} at their source"
outage: "nothing{{#source}} of {{.}}{{/source}} completes for {{length_s}} from {{from_s}}"
outage_goes_on: "nothing{{#source}} of {{.}}{{/source}} completes in the last {{length_s}}"
lost: "{{lost_fraction}} of messages ({{lost}}) are lost {{when}}"
loss_goes_on: "and the loss goes on"
at: "at {{from_s}}"
between: "between {{from_s}} and {{to_s}}"
shed: "a controller sheds them at the source"
shed_less: "Add capacity at the bottleneck, or raise the shedder's `target`."
buffer_overflows: "a source's `buffer` overflows when {{delay}}"

# What a run cannot tell.
interrupted: "the run was interrupted {{#in_warmup}}in its warm-up, {{/in_warmup}}after {{at_s}} of
  its `duration` of {{duration_s}}"
none_offered: "no message is offered"
none_finishes: "no message finishes"
kafka_ceiling: "{{spout}} can read at most {{most_per_s}}, since each partition stops at its limit
  of offsets until the next commit"
unequal_join: "the inputs of {{bolt}} differ by {{surplus_per_s}}, and those tuples never find a
  partner"
join_in_window: "Set `storm.bolts.{{bolt}}.window`, at whose end they are let go."
window_unseen: "the run ends before the {{cycle_s}} window of {{component}} has closed twice"
commits_unseen: "{{component}} will reach its `max_uncommitted_offsets` within each `commit_period`
  of {{cycle_s}}, and the run is too short to show the stalls"
too_few_messages: "too few messages ({{finished}}) finish{{#since_s}} after {{.}}{{/since_s}} to
  show a trend"
too_near_capacity: "the load is about {{load_share}} of what {{resource}} can carry, and
  {{#since_s}}the rest of the run after {{.}} ({{length_s}}){{/since_s}}{{^since_s}}{{length_s}}{{/since_s}}
  is too short to show whether a backlog grows"
run_longer: "A `duration` of about {{duration_s}} would tell."
near_capacity: "a real cluster could be past its capacity: {{resource}} is {{busy_share}} busy, and
  within the model's error could need {{hardest_share}}"
narrow_the_error: "`spillway fit` narrows the model's error, and `spillway plan` sizes a cluster for it."
verdict_by_chance: "the verdict rests on only {{messages}} message{{messages:s}}, so it may be chance"
met_by_chance: "meeting the SLO may be chance, as {{standing}}"
missed_by_chance: "missing the SLO may be chance, as {{standing}}"
standing: "{{source}} has {{beyond}} {{#late}}late{{/late}}{{^late}}lost{{/late}} of {{messages}}
  message{{messages:s}} and may have {{allowed}}"
more_seeds: "Try more seeds with `spillway sweep --seeds 10`, or a longer `duration`."

# Resources.
resource_busy: "{{resource}} is {{busy_share}} {{#window}}full{{/window}}{{^window}}busy{{/window}}"
flow_stalls: "the flow stalls at times"
nothing_is_full: "{{what}}, though {{#resource}}the busiest resource, {{.}}, is
  only{{/resource}}{{^resource}}nothing is more than{{/resource}} {{busy_share}} busy"
trace: "Run with `--trace 10` to see where messages wait."
raise: "Raise `{{key}}`."
lower_load: "Lower `load`."
more_platform: "Give {{resource}} more capacity in `platform`."
more_hardware: "Raise {{#reads}}`platform.groups.{{group}}.disk.read` and
  {{/reads}}`{{key}}`{{#reads}},{{/reads}} or `platform.groups.{{group}}.count`."
more_clients: "Raise `streams.{{stream}}.in_flight`, or share the rate among more clients with
  `streams.{{stream}}.count`."

# Events.
after: "{{what}} after {{event}}"
while: "{{what}} while {{event}}"
go_down: "{{subject}} go{{#hosts:one}}es{{/hosts:one}} down"
cut_off: "{{subject}} {{hosts:is}} cut off"
killed: "{{subject}} is killed"
restarted: "{{subject}} {{hosts:is}} restarted"
leave: "{{subject}} leave{{#hosts:one}}s{{/hosts:one}} the ring"
repaired: "{{subject}} {{hosts:is}} repaired"
replaced: "{{subject}} {{hosts:is}} replaced"
join: "the ring grows by {{nodes}} node{{nodes:s}}"
at_bandwidth: "{{subject}} {{hosts:is}} at {{nic_bits_per_s}}"
disk_changed: "the disks of {{subject}} run at other limits"
at_speed: "{{subject}} {{hosts:is}} at speed {{speed}}"
spread_work: "Spread the work over more `hosts`."

# Heaps.
heap_full: "the heap of {{process}} is full of live data at {{at_s}}, and the process dies"
heap_pauses: "garbage collection stops {{process}} for {{time_share}} of the time, in {{pauses}}
  pause{{pauses:s}} of up to {{longest_s}}"

# Storm.
worker: "a worker on {{host}}"
more_workers: "Raise `storm.workers`, or `storm.batch.size`."
more_worker_memory: "Raise `storm.worker_memory`, or hold fewer tuples with `storm.max_spout_pending`."
worker_out_of_memory: "a worker on {{host}} runs out of memory"
bound_queues: "Bound its queues with `storm.max_spout_pending` and ackers, with `storm.back_pressure`
  in 1.x, or with `storm.version: 2`."
worker_stalls: "a worker on {{host}} stalls at {{at_s}}: its connection to a silent host is full,
  and it sends to no other worker until TCP gives up"
avoid_stall: "Lower `storm.max_spout_pending` until the connection cannot fill, or lower
  `storm.tcp_timeout` from {{timeout_s}} with `net.ipv4.tcp_retries2`."
rebalances: "a controller rebalances the topology"
rebalance_less: "Each rebalance stops the spouts for {{stop_s}}. Rescale less often, or lower
  `storm.message_timeout`."
recover_sooner: "Storm recovers sooner with a lower `storm.message_timeout` and
  `storm.failure_detection`."
replays: "tuples time out and are replayed, so that {{full}}"
replay_less: "Lower `storm.max_spout_pending`, or raise `storm.message_timeout`."
needs_replay: "Storm replays only with `storm.ackers` and a spout's `replay`."
not_replayed: "tuples fail or time out, and are not replayed"
replay_more: "Raise `storm.message_timeout`, or set the spout's `replay`."
past_retention: "the lag of {{spout}} passes Kafka's retention of {{retention_s}} when {{delay}}"
longer_retention: "{{first}} A longer `storm.spouts.{{spout}}.kafka.retention` buys time."
more_concurrency: "Raise `{{key}}`, or set `storm.bolts.{{bolt}}.concurrency`."
more_partitions: "Raise `storm.spouts.{{spout}}.kafka.partitions`{{#key}}, and `{{.}}` to match{{/key}}."
idle_tasks: "{{idle}} of {{tasks}} tasks of {{spout}} {{idle:is}} idle"
few_partitions: "Kafka has only {{partitions}} partition{{partitions:s}}"
idle_executors: "{{idle}} of {{executors}} executors of {{bolt}} {{idle:is}} nearly idle"
load_aware: "Storm's load-aware shuffle keeps tuples near their sender until the queues there are
  nearly full"
not_load_aware: "Set `storm.load_aware: false`."
stay_local: "tuples stay in their sender's worker"
all_to_one: "all tuples go to one"
few_keys: "a few keys carry most of the tuples"
regroup: "Set `storm.bolts.{{bolt}}.inputs[{{input}}].grouping` to `{{grouping}}`."

# Cassandra: requests.
node: "{{host}}"
more_heap: "Raise `cassandra.heap`."
spread_or_detect: "Spread the work over more `hosts`, or lower `cassandra.failure_detection`. A
  stream's clients do not move off a lost host."
unavailable: "Cassandra {{#after_timeouts}}times out and then {{/after_timeouts}}answers Unavailable"
short_of_replicas: "Cassandra answers Unavailable after the loss, since some rows have too few
  replicas left for their consistency"
more_replicas: "Raise `cassandra.replication_factor`, or spread the replicas over more racks. A
  lower `cassandra.consistency` also helps, if stale reads are acceptable."
too_large: "rows are larger than Cassandra accepts"
larger_mutations: "Raise `cassandra.max_mutation_size`, or write smaller rows."
not_retried: "the driver does not retry requests whose connection breaks"
idempotent: "Set `cassandra.driver.idempotent: true`, if a request may safely be repeated."
no_node: "clients reach no Cassandra node"
spread_nodes: "Spread `cassandra.hosts` over hosts that do not fail together."
overloaded: "Cassandra answers Overloaded"
timed_out: "requests to Cassandra time out"
as: "{{what}}, as {{cause}}"
notice_sooner: "Requests go to a lost node until the driver and the ring notice. Retry them in the
  client, or lower `cassandra.failure_detection`."
longer_timeouts: "Raise `cassandra.write_request_timeout` or `cassandra.read_request_timeout`."
nodes_or_timeout: "Add nodes to `cassandra.hosts`, or raise `cassandra.write_request_timeout`."
more_nodes: "{{#key}}Raise `{{.}}`, or add{{/key}}{{^key}}Add{{/key}} nodes to `cassandra.hosts`."
more_keys: "Spread the writes over more `keys`."
hot_partition: "one hot partition takes {{hot_share}} of the
  {{#reads}}reads{{/reads}}{{^reads}}writes{{/reads}} of {{sender}}"
where: "{{what}}, where {{cause}}"
spread_keys: "Spread them over more partitions with `{{key}}`{{#reads}}, or cache the row in the
  client{{/reads}}."
nodes_of_no_help: "more nodes would not relieve {{resource}}"

# Cassandra: tables.
reads_aborted: "Cassandra aborts reads of {{table}} at 100,000 tombstones"
tombstones_abort: "{{#left_s}}in another {{.}}, {{/left_s}}reads of {{table}} pass the 100,000
  tombstones at which Cassandra aborts them"
tombstones_warn: "{{#left_s}}in another {{.}}, {{/left_s}}reads of {{table}} pass the 1,000
  tombstones at which Cassandra warns, and they will pass up to {{most_roughly}}"
tombstones_stay: "each {{#deletes}}deleted {{#expiry}}or {{/expiry}}{{/deletes}}{{#expiry}}expired
  {{/expiry}}row stays in its partition as one for {{gc_grace_s}}"
fewer_tombstones: "Have the reads ask only for recent rows with `within`, shorten
  `{{table}}.gc_grace`, or spread the rows over more `keys`."
cost_left_out: "the cost of the {{features}} of {{table}} is left out, so the real ring is slower
  and carries less{{#disk}}, and its disks fill sooner{{/disk}}"
allow_for_features: "{{#transactions}}A lightweight transaction takes four round trips in place of
  one. {{/transactions}}{{#counters}}A counter is read before each write. {{/counters}}{{#indexes}}An
  index is written with each row. {{/indexes}}{{#views}}A view adds a read and a write to each
  write. {{/views}}Measure that on a real ring before you rely on this result."

# Cassandra: disks.
disk_is_full: "the disk of {{host}} is full{{#from_s}} from {{.}}, which blocks its writes{{/from_s}}"
disk_fills: "the disk of {{host}} {{#slo_fraction}}passes the SLO's {{.}} within {{to_slo_s}}, and
  {{/slo_fraction}}fills in another {{left_s}}{{#by_compaction_s}}, or within {{.}}
  during a compaction{{/by_compaction_s}}; it took {{growth_bytes_per_s}} in this run"
disk_reaches: "the fullest disk {{#slo_fraction}}passes the SLO's {{.}} within {{left_s}}, and
  {{/slo_fraction}}reaches {{disk_share}} within {{outlook_s}}, compaction included"
compaction_fills: "a compaction fills a disk within {{left_s}}"
more_disk: "Raise `{{#group}}platform.groups.{{.}}.{{/group}}disk.size`, add nodes, or
  {{ttl}}.{{#overwritten}} If writes replace the rows of their keys, set `{{.}}.overwrite` instead.{{/overwritten}}"
any_ttl: "set or shorten a table's `ttl`"
shorten_ttl: "shorten `cassandra.ttl`"
set_ttl: "set `cassandra.ttl`"
live_rows_fit: "The live rows on {{host}} level off at {{live_bytes}} of {{disk_bytes}}, but {{kept}}"
windows_stay: "a window of {{window_s}} stays for {{gc_grace_s}} after its last row expires. Shorten
  `{{table}}.gc_grace` or `{{table}}.compaction_window`."
expired_rows_stay: "expired rows stay until their SSTable is compacted, which needs free space. Set
  `{{table}}.compaction: twcs`, with a short `compaction_window` and `gc_grace`."
compaction_behind: "compaction falls behind: {{host}} owes {{owed}} compaction{{owed:s}} and has
  {{sstables}} SSTable{{sstables:s}}, with all its compactors busy"
compaction_behind_in: "compaction falls behind within {{left_s}}, and does not catch up"
compact_faster: "Raise `cassandra.compaction_throughput` or `cassandra.concurrent_compactors`."
memtables_filling: "at the end {{resource}} is {{busy_share}} busy, and memtables may still be filling"
will_not_last: "it will not last: on the {{store}} as it will be, {{state}}, p99{{#source}} of
  {{.}}{{/source}} is {{p99_s}}{{#lost_fraction}} and {{.}} of messages are
  lost{{/lost_fraction}}{{#backlog}} and a backlog builds up{{/backlog}}"

# Cassandra: replicas.
replicas_fall_behind: "writes are acknowledged, but replicas fall ever further behind"
copies_dropped: "replicas fall behind and drop {{dropped_per_s}} of copies"
hints_pending: "at the end {{pending}} of {{hinted}} hints are pending{{#stuck}}, and replay has not
  gained on them{{/stuck}}{{#more_s}}, and the throttled replay needs about {{.}} more{{/more_s}}"
still_away: "{{subject}} {{hosts:is}} still {{#cut_off}}cut off{{/cut_off}}{{^cut_off}}down{{/cut_off}}"
hint_window: "Hints are kept for `cassandra.max_hint_window`."
replay_faster: "Raise `cassandra.hinted_handoff_throttle`."
being_restarted: "{{host}} is being restarted"
needs_repair: "about {{places}} until you run repair"
missing_on: "{{writes_roughly}}{{#first}} write{{writes_roughly:s}} {{writes_roughly:is}}
  missing{{/first}} on {{place}}"
missing_elsewhere: "fewer in {{places}} other place{{places:s}}"
repair_without_hints: "Run `nodetool repair` there: `cassandra.hinted_handoff_enabled` is false."
repair: "Run `nodetool repair` there: hints cover only the first {{window_s}} of an outage
  (`cassandra.max_hint_window`), and only if their coordinator lives to store them."

# Cassandra: operations.
still_restarting: "at the end {{host}} is still restarting{{#whole_s}}, and the whole restart of
  {{nodes}} node{{nodes:s}} takes {{#least}}at least{{/least}}{{^least}}about{{/least}} {{whole_s}}{{/whole_s}}"
still_joining: "at the end {{host}} is still joining the ring"
still_leaving: "at the end {{host}} is still leaving the ring"
still_repairing: "at the end the repair on {{host}} is still under way"
see_repair_end: "Raise `duration` to see it end."
see_restart_end: "Raise `duration` to see it end at {{end_s}}."
waits_for_node: "The operation waits for it, as it is down or cut off."
stream_faster: "{{streamed_bytes}} of {{all_bytes}} has been streamed, and the rest needs about
  {{more_s}}. Raise `cassandra.stream_throughput_outbound`, or `duration`."
nothing_streamed: "Nothing has been streamed yet. Raise `duration` to see the operation end."
joined_late: "{{host}} took {{took_s}} to join, and relieved no other node until {{to_s}}"
join_sooner: "It had {{all_bytes}} to stream. Raise `cassandra.stream_throughput_outbound`, or add
  it earlier."
hasty_restart: "{{host}} was stopped while {{hints}} hints were pending, so some rows were missing
  from one replica while another was down"
wait_for_hints: "Set `wait_for_hints: true` on the restart."
repair_off_peak: "Run repair outside the peak. {{otherwise}}"
repair_failed: "{{repairs}} repair{{repairs:s}} gave up ranges of which a replica was away"
repair_again: "Repair again once every node is back, removed or replaced."
repair_behind: "as the data grows, a round of repair comes to take {{needs_s}}, and is due every
  {{every_s}}"
repair_less: "Add nodes, or raise `cassandra.repair.every`, but keep it under `gc_grace`."

# Arion.
rows_gone: "{{rows}} acknowledged row{{rows:s}} {{rows:is}} gone with the spare hosts that held
  every replica"
safer_spares: "Raise the replication factor, or put the spares in different racks."
fewer_replicas: "{{rows}} acknowledged row{{rows:s}} {{rows:is}} kept at {{replicas}}
  replica{{replicas:s}} on additional servers, where the ring keeps {{copies}}"
no_spare_ring: "{{#kept}}{{.}}. {{/kept}}Leave out `controllers.arion.spare_ring` to keep them all."
