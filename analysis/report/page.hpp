#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "spillway/analysis/report/figure.hpp"

namespace spillway::report {

enum class Tone { plain, good, caution, bad };

/// A figure in large type, under the verdict.
struct Fact {
  std::string label;
  std::string value;
  std::string detail;
};

struct Cell {
  Cell(std::string words = "", Tone badge = Tone::plain) : text(std::move(words)), tone(badge) {}
  /// A percentage beside a bar.
  [[nodiscard]] static Cell meter(double fraction);
  /// A bar between two fractions of the column's width. A terminal shows only its text.
  [[nodiscard]] static Cell span(std::string text, double from, double to);

  std::string text;
  Tone tone;
  double filled = no_value;
  double empty_until = no_value;
};

/// A table. A page shows only so many rows, so the ones that matter come first.
struct Listing {
  std::string title;
  std::string caption;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
  bool in_terminal = false;
  std::size_t most_in_terminal = SIZE_MAX;  ///< Of its rows.
  /// If the first so many columns name each row, a terminal gets the rest in parts that fit it.
  std::optional<std::size_t> naming_columns;

  /// Whether the column holds sentences.
  [[nodiscard]] bool is_prose(std::size_t column) const;
};

struct Bullets {
  std::string title;
  std::vector<std::string> items;
  bool in_terminal = false;
};

/// Parts of the system, coloured by how busy they are.
struct Diagram {
  enum class Shape { topology, ring };
  struct Node {
    std::string name;
    std::string detail;
    double utilization = no_value;
    double share = 1;  ///< Of a ring.
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    std::vector<std::string> label;  ///< Its lines.
  };

  std::string title;
  std::string caption;
  Shape shape = Shape::topology;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// A figure that has a row to itself; others stand two abreast.
struct Wide {
  Figure figure;
};

using Block = std::variant<Figure, Wide, Diagram, Listing, Bullets>;

/// One that has nothing to show is left out, as is an empty table or list.
struct Section {
  std::string title;
  std::vector<Block> blocks;
};

/// A result in words, before it is HTML or a terminal's text. Every string is plain text.
struct Page {
  std::string kind;
  std::string name;
  std::string about;  ///< What was run.
  std::string verdict;
  Tone tone = Tone::plain;
  std::vector<std::string> findings;  ///< What to act on.
  std::vector<std::string> remarks;   ///< What qualifies the verdict.
  std::vector<Fact> facts;
  std::vector<Section> sections;
  std::string provenance;
};

/// One file that needs nothing else.
[[nodiscard]] std::string as_html(const Page& page);

/// The top of the page, and then each block that is `in_terminal`, under its title or else its
/// section's.
[[nodiscard]] std::string as_text(const Page& page);

}  // namespace spillway::report
