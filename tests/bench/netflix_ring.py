"""What Netflix's service-capacity-modeling buys for the ring of traces.yaml, at 3x its load.

It needs `pip install service-capacity-modeling==0.3.212`. That tool multiplies a given amount of
data by a fixed buffer, where Spillway works the data out from the rate, the TTL and compaction.
"""

from importlib import import_module

interface = import_module("service_capacity_modeling.interface")
planner = import_module("service_capacity_modeling.capacity_planner").planner

LOAD = 3
PEAK_SPANS_PER_S = 44_800
ONE_REPLICA_GIB = 1902e9 / 2**30

certain = interface.certain_float
desires = interface.CapacityDesires(
    service_tier=1,
    query_pattern=interface.QueryPattern(
        # Each span is written as a row of 500 B and an index entry of 60 B.
        estimated_write_per_second=certain(2 * PEAK_SPANS_PER_S * LOAD),
        estimated_mean_write_size_bytes=certain(280),
        estimated_read_per_second=certain(2000 * LOAD),
        estimated_mean_read_size_bytes=certain(200),
    ),
    data_shape=interface.DataShape(
        estimated_state_size_gib=certain(ONE_REPLICA_GIB * LOAD),
        # The scenario's sizes are already those on disk.
        estimated_compression_ratio=certain(1),
    ),
)
for plan in planner.plan_certain(
    model_name="org.netflix.cassandra",
    region="us-east-1",
    desires=desires,
    instance_families=["i4i"],
    extra_model_arguments={"copies_per_region": 3, "require_local_disks": True},
):
    zones = plan.candidate_clusters.zonal
    print(f"{len(zones)} zones of {zones[0].count} {zones[0].instance.name}")
    print(f"hosts: {sum(zone.annual_cost for zone in zones) / 12:,.0f} a month")
    print("needed in each zone:", plan.requirements.zonal[0].model_dump_json())
    print(zones[0].cluster_params)
