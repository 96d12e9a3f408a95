#include "spillway/sim/calibration/calibration.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <stdexcept>

#include <fmt/core.h>
#include <sys/utsname.h>

#include "spillway/models/codec/registry.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway::codec {
namespace {

// A pass takes a group of samples in turn. Repeating one sample would let the caches and the branch
// predictor learn it, as live traffic never does.
constexpr Bytes group_size = mebibytes(16);
constexpr int passes = 5;
constexpr std::size_t most_chunks = 64;

struct NamedKernel {
  std::string name;
  std::unique_ptr<Kernel> kernel;
};

std::vector<NamedKernel> kernels_for(SampleKind kind) {
  std::vector<NamedKernel> kernels;
  for (const std::string& name : calibrated_codecs()) {
    auto kernel = make_kernel(name);
    if (kind == SampleKind::images || !kernel->lossy())
      kernels.push_back({name, std::move(kernel)});
  }
  return kernels;
}

long nanoseconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// Both clocks overstate the work, so the lower is taken. The thread's costs a system call, which
/// swamps a short message; the wall's is cheap, but runs on while the thread is off its core.
template <class Work>
Seconds cpu_time_of(const Work& work) {
  const long thread_start = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  const long wall_start = nanoseconds_on(CLOCK_MONOTONIC);
  work();
  const long wall = nanoseconds_on(CLOCK_MONOTONIC) - wall_start;
  const long thread = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - thread_start;
  return seconds(static_cast<double>(std::max(1L, thread > 0 ? std::min(wall, thread) : wall)) /
                 1e9);
}

Verdict verdict(bool on_original, bool on_decoded) {
  if (on_decoded) return on_original ? Verdict::true_positive : Verdict::false_positive;
  return on_original ? Verdict::false_negative : Verdict::true_negative;
}

struct Loaded {
  const SampleSet::Entry* entry;
  Sample sample;
  std::optional<bool> abnormal;  ///< The detector's decision on the original.
};

struct RoundTrip {
  /// One timed and checked trip. `restored` then holds what came back.
  Encoding run(Kernel& kernel, const Sample& sample) {
    packed.resize(kernel.bound(sample));
    restored.bytes.assign(sample.bytes.size(), '\0');
    restored.width = sample.width;
    restored.height = sample.height;

    std::size_t size = 0;
    std::size_t restored_size = 0;
    const Seconds compress = cpu_time_of([&] { size = kernel.compress(sample, packed); });
    if (size == 0 || size > packed.size()) throw std::runtime_error("it gave an impossible size");
    const Seconds decompress = cpu_time_of([&] {
      restored_size = kernel.decompress({packed.data(), size}, restored.bytes);
    });
    if (restored_size != sample.bytes.size() ||
        (!kernel.lossy() && restored.bytes != sample.bytes)) {
      throw std::runtime_error("the round trip did not give back the sample");
    }
    return {
        .size = Bytes(static_cast<double>(size)), .compress = compress, .decompress = decompress};
  }

  std::string packed;
  Sample restored;
};

class Calibration {
 public:
  explicit Calibration(const SampleSet& samples)
      : samples_(samples), kernels_(kernels_for(samples.kind)) {}

  Profile run(const std::function<void(std::size_t)>& progress = {}) {
    while (done_ < samples_.entries.size()) {
      const std::size_t first = done_;
      const std::vector<Loaded> group = load_group();
      for (int pass = 0; pass < passes; ++pass) {
        for (const NamedKernel& codec : kernels_) {
          for (std::size_t i = 0; i < group.size(); ++i) measure(codec, group[i], first + i);
        }
      }
      if (progress) progress(done_);
    }
    return profile_;
  }

 private:
  std::vector<Loaded> load_group() {
    std::vector<Loaded> group;
    for (Bytes held; held < group_size && done_ < samples_.entries.size(); ++done_) {
      const SampleSet::Entry& entry = samples_.entries[done_];
      Loaded& loaded = group.emplace_back(Loaded{.entry = &entry, .sample = entry.load()});
      if (samples_.detector.ready()) {
        loaded.abnormal = samples_.detector.abnormal(entry.id, loaded.sample);
      }
      const Bytes size(static_cast<double>(loaded.sample.bytes.size()));
      profile_.encodings["none"].push_back({.size = size});
      held += size;
    }
    return group;
  }

  void measure(const NamedKernel& codec, const Loaded& loaded, std::size_t place) {
    Encoding trial;
    try {
      trial = trip_.run(*codec.kernel, loaded.sample);
    } catch (const std::exception& error) {
      throw BadInput({.file = loaded.entry->file.string()},
                     fmt::format("codec {} failed: {}", codec.name, error.what()));
    }
    std::vector<Encoding>& encodings = profile_.encodings[codec.name];
    if (place < encodings.size()) {
      encodings[place].compress = std::min(encodings[place].compress, trial.compress);
      encodings[place].decompress = std::min(encodings[place].decompress, trial.decompress);
      return;
    }
    if (codec.kernel->lossy() && loaded.abnormal) {
      trial.verdict =
          verdict(*loaded.abnormal, samples_.detector.abnormal(loaded.entry->id, trip_.restored));
    }
    encodings.push_back(trial);
  }

  const SampleSet& samples_;
  std::vector<NamedKernel> kernels_;
  RoundTrip trip_;
  Profile profile_;
  std::size_t done_ = 0;
};

/// Chunks from all over the samples, as they would lie end to end in a file. The last, short one is
/// kept only if there is no other.
SampleSet chunks_of(const SampleSet& samples) {
  const auto length = static_cast<std::size_t>(measured_chunk.value());
  const std::size_t from_each = length * (most_chunks / samples.entries.size() + 1);
  std::string all;
  for (const SampleSet::Entry& entry : samples.entries) {
    const std::string bytes = entry.load().bytes;
    all += bytes.substr((bytes.size() - std::min(bytes.size(), from_each)) / 2, from_each);
  }
  const std::size_t whole = std::max<std::size_t>(all.size() / length, 1);
  const std::size_t count = std::min(whole, most_chunks);
  SampleSet chunks;
  for (std::size_t i = 0; i < count; ++i) {
    chunks.entries.push_back({.file = samples.entries.front().file,
                              .load = [chunk = all.substr(i * whole / count * length, length)] {
                                return Sample{.bytes = chunk};
                              }});
  }
  return chunks;
}

std::string cpu_name() {
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace

Bench this_bench(SampleKind kind) {
  Bench bench{.cpu = cpu_name()};
  for (const NamedKernel& codec : kernels_for(kind)) {
    const std::string library = codec.kernel->library();
    if (std::ranges::count(bench.libraries, library) == 0) bench.libraries.push_back(library);
  }
  return bench;
}

Profile calibrate(const SampleSet& samples, const std::function<void(std::size_t)>& progress) {
  Profile profile = Calibration(samples).run(progress);
  if (samples.kind != SampleKind::images && !samples.entries.empty()) {
    profile.chunks = Calibration(chunks_of(samples)).run().encodings;
  }
  return profile;
}

}  // namespace spillway::codec
