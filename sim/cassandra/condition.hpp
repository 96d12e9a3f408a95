#pragma once

#include <string>

namespace spillway::cassandra {

/// How the rings stand at one moment. The counts are from the start of the run.
struct Condition {
  // What clients were told, of writes and reads together.
  double timed_out = 0;
  double unavailable = 0;
  double overloaded = 0;
  double failed = 0;
  // Three causes of `failed`.
  double too_large = 0;
  double not_retried = 0;
  double aborted = 0;  ///< Reads, for their tombstones.

  double unreplicated = 0;  ///< Writes that wait for a replica, whatever their clients were told.
  double dropped = 0;
  double missed_writes = 0;  ///< With no hint kept.
  double hints_pending = 0;
  double sstables = 0;
  double fullest_disk = 0;  ///< Its share in use.
  std::string full_disk;    ///< A host whose disk is full, if there is one.
};

}  // namespace spillway::cassandra
