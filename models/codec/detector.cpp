#include "spillway/models/codec/detector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "spillway/models/codec/frame.hpp"

namespace spillway::codec {
namespace {

constexpr int regions = 4;  // A side.
constexpr int edge_kinds = 5;
// MPEG-7 asks for about 1,100 blocks a frame, and calls a contrast of 11 an edge.
constexpr double wanted_blocks = 1100;
constexpr float edge_contrast = 11;
constexpr float foreground_contrast = 25;

/// The mean luma (ITU-R BT.601) of a rectangle.
float brightness(const Sample& frame, int left, int top, int width, int height) {
  double sum = 0;
  for (int y = top; y < top + height; ++y) {
    const auto* pixel = reinterpret_cast<const unsigned char*>(frame.bytes.data()) +
                        frame_channels * (static_cast<std::size_t>(y) * frame.width + left);
    long row = 0;
    for (int x = 0; x < width; ++x, pixel += frame_channels) {
      row += 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2];
    }
    sum += static_cast<double>(row) / 1000;
  }
  return static_cast<float>(sum / width / height);
}

/// How strongly a block, as its four quarters, answers each of the five edge filters.
std::array<float, edge_kinds> edge_strengths(const Sample& frame, int left, int top, int half) {
  const float a = brightness(frame, left, top, half, half);
  const float b = brightness(frame, left + half, top, half, half);
  const float c = brightness(frame, left, top + half, half, half);
  const float d = brightness(frame, left + half, top + half, half, half);
  constexpr float root_two = std::numbers::sqrt2_v<float>;
  return {std::abs(a - b + c - d), std::abs(a + b - c - d), root_two * std::abs(a - d),
          root_two * std::abs(b - c), 2 * std::abs(a - b - c + d)};
}

float lower_median(std::vector<float> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

EdgeHistogram edge_histogram(const Sample& frame) {
  const double area = static_cast<double>(frame.width) * frame.height;
  const int half = std::max(1, static_cast<int>(std::sqrt(area / wanted_blocks) / 2));
  const int side = 2 * half;
  EdgeHistogram histogram{};
  std::array<float, std::size_t{regions} * regions> blocks{};
  for (int top = 0; top + side <= frame.height; top += side) {
    for (int left = 0; left + side <= frame.width; left += side) {
      const std::size_t region =
          top * regions / frame.height * regions + left * regions / frame.width;
      ++blocks[region];
      const auto strengths = edge_strengths(frame, left, top, half);
      const auto* strongest = std::ranges::max_element(strengths);
      if (*strongest >= edge_contrast) {
        ++histogram[region * edge_kinds + (strongest - strengths.data())];
      }
    }
  }
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    histogram[bin] /= std::max(1.0F, blocks[bin / edge_kinds]);
  }
  return histogram;
}

Thumbnail thumbnail(const Sample& frame) {
  constexpr int columns = 96;
  constexpr int rows = 72;
  Thumbnail cells;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      cells.push_back(brightness(frame, column * frame.width / columns, row * frame.height / rows,
                                 std::max(1, frame.width / columns),
                                 std::max(1, frame.height / rows)));
    }
  }
  return cells;
}

std::vector<bool> busier_half(const std::vector<Thumbnail>& frames) {
  std::vector<float> foreground(frames.size());
  std::vector<float> levels(frames.size());
  for (std::size_t cell = 0; cell < frames.front().size(); ++cell) {
    for (std::size_t i = 0; i < frames.size(); ++i) levels[i] = frames[i][cell];
    const float background = lower_median(levels);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (std::abs(levels[i] - background) > foreground_contrast) ++foreground[i];
    }
  }
  const float typical = lower_median(foreground);
  std::vector<bool> busy;
  for (const float area : foreground) busy.push_back(area > typical);
  return busy;
}

void Detector::remember(std::size_t id, const EdgeHistogram& edges, bool abnormal) {
  history_.push_back({id, edges, abnormal});
}

bool Detector::abnormal(std::size_t id, const Sample& frame) const {
  const EdgeHistogram edges = edge_histogram(frame);
  float nearest = std::numeric_limits<float>::infinity();
  bool label = false;
  for (const Example& example : history_) {
    if (example.id == id) continue;
    float distance = 0;
    for (std::size_t bin = 0; bin < edges.size(); ++bin) {
      distance += std::abs(edges[bin] - example.edges[bin]);
    }
    if (distance < nearest) {
      nearest = distance;
      label = example.abnormal;
    }
  }
  return label;
}

}  // namespace spillway::codec
