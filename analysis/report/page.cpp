#include "spillway/analysis/report/page.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <span>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include "spillway/analysis/report/assets.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway::report {

static void declare(Fields& fields, Diagram::Node& node) {
  fields.add("name", node.name, "");
  fields.add("detail", node.detail, "");
  fields.add("utilization", node.utilization, "");
  fields.add("share", node.share, "");
}

static void declare(Fields& fields, Diagram::Edge& edge) {
  fields.add("from", edge.from, "");
  fields.add("to", edge.to, "");
  fields.add("label", edge.label, "");
}

/// Only the page's script reads this.
static void declare(Fields& fields, Diagram& diagram) {
  std::string kind = diagram.shape == Diagram::Shape::ring ? "ring" : "topology";
  fields.add("kind", kind, "");
  fields.add("nodes", diagram.nodes, "");
  fields.add("edges", diagram.edges, "");
}

namespace {

/// What fills the template.
using Data = kainjow::mustache::data;

constexpr std::size_t most_rows = 1000;

const char* class_of(Tone tone) {
  return std::array{"plain", "good", "caution", "bad"}.at(static_cast<std::size_t>(tone));
}

/// Empty text is false, so that the template can leave out what would hold it.
Data data_of(std::initializer_list<std::pair<const char*, Data>> fields) {
  Data object;
  for (const auto& [name, value] : fields) {
    object.set(name, value.is_string() && value.string_value().empty() ? Data(false) : value);
  }
  return object;
}

Data list_of(const std::vector<std::string>& texts) {
  return kainjow::mustache::list(texts.begin(), texts.end());
}

/// Drops the fields that say nothing, and the digits that no chart can show.
void shorten(Tree& tree) {
  if (tree.kind == Tree::Kind::number) {
    // By way of timeline.csv's digits, so that a page made from that file is the same.
    const double stored = rounded_to_digits(static_cast<double>(tree.number), 10);
    tree.number = std::stold(fmt::format("{:.7g}", stored));
  }
  for (Tree& item : tree.items) shorten(item);
  std::erase_if(tree.items, [&](const Tree& item) {
    return tree.has_keys() &&
           (item.kind == Tree::Kind::null || (item.name == "note" && item.text.empty()));
  });
}

Data figure_block(const std::string& title, const std::string& caption, Tree plot, bool wide) {
  shorten(plot);
  // With no "<" in it, nothing that a user named can end the script element that holds it.
  const std::string json =
      boost::replace_all_copy(json_text(plot, JsonLayout::one_line), "<", "\\u003c");
  return {"figure",
          data_of({{"title", title}, {"caption", caption}, {"wide", wide}, {"plot", json}})};
}

std::optional<Data> block_of(const Figure& figure, bool wide = false) {
  return figure_block(figure.title, figure.caption, to_tree(figure.plot), wide);
}

std::optional<Data> block_of(const Wide& wide) {
  return block_of(wide.figure, true);
}

std::optional<Data> block_of(const Diagram& diagram) {
  if (diagram.nodes.empty()) return {};
  return figure_block(diagram.title, diagram.caption, to_tree(diagram),
                      diagram.shape != Diagram::Shape::ring);
}

/// Amounts are set to the right, and sentences are given room.
const char* class_of_column(const Listing& listing, std::size_t column) {
  if (listing.is_prose(column)) return "prose";
  const bool amounts = std::ranges::all_of(listing.rows, [&](const std::vector<Cell>& row) {
    const std::string text = column < row.size() ? row[column].text : "";
    return text.empty() || text.find_first_of("0123456789+-<") == 0 || text == amount(no_value);
  });
  return amounts ? "amount" : "words";
}

std::string in_hundredths(double fraction) {
  return std::isnan(fraction) ? "" : fmt::format("{:.1f}", 100 * std::clamp(fraction, 0.0, 1.0));
}

std::optional<Data> block_of(const Listing& listing) {
  if (listing.rows.empty()) return {};
  std::vector<const char*> classes;
  Data columns(Data::type::list);
  for (const std::string& column : listing.columns) {
    classes.push_back(class_of_column(listing, classes.size()));
    columns << data_of({{"text", column}, {"class", classes.back()}});
  }
  const auto shown = std::span(listing.rows).first(std::min(listing.rows.size(), most_rows));
  Data rows(Data::type::list);
  for (const std::vector<Cell>& row : shown) {
    Data cells(Data::type::list);
    for (std::size_t i = 0; i < std::min(row.size(), classes.size()); ++i) {
      cells << data_of({{"text", row[i].text},
                        {"class", classes[i]},
                        {"badge", row[i].tone == Tone::plain ? "" : class_of(row[i].tone)},
                        {"from", in_hundredths(row[i].empty_until)},
                        {"filled", in_hundredths(row[i].filled)}});
    }
    rows << Data("cells", cells);
  }
  const auto left_out = static_cast<double>(listing.rows.size() - shown.size());
  return Data("table", data_of({{"title", listing.title},
                                {"caption", listing.caption},
                                {"columns", columns},
                                {"rows", rows},
                                {"left_out", left_out > 0 ? counted(left_out, "more row") : ""}}));
}

std::optional<Data> block_of(const Bullets& bullets) {
  if (bullets.items.empty()) return {};
  return Data("bullets", data_of({{"title", bullets.title}, {"items", list_of(bullets.items)}}));
}

Data sections_of(const Page& page) {
  Data sections(Data::type::list);
  for (const Section& section : page.sections) {
    Data blocks(Data::type::list);
    for (const Block& block : section.blocks) {
      const auto made = std::visit([](const auto& held) { return block_of(held); }, block);
      if (made) blocks << *made;
    }
    if (blocks.is_empty_list()) continue;
    sections << data_of({{"title", section.title},
                         {"id", fmt::format("part-{}", sections.list_value().size() + 1)},
                         {"blocks", blocks}});
  }
  return sections;
}

}  // namespace

Cell Cell::meter(double fraction) {
  Cell cell(whole_percent(fraction));
  cell.filled = fraction;
  return cell;
}

Cell Cell::span(std::string text, double from, double to) {
  Cell cell(std::move(text));
  cell.empty_until = from;
  cell.filled = std::max(to, from + 0.003);
  return cell;
}

std::string as_html(const Page& page) {
  Data facts(Data::type::list);
  for (const auto& [label, value, detail] : page.facts) {
    facts << data_of({{"label", label}, {"value", value}, {"detail", detail}});
  }
  return kainjow::mustache::mustache(std::string(assets::page_template))
      .render(data_of({{"kind", page.kind},
                       {"name", page.name},
                       {"about", page.about},
                       {"verdict", page.verdict},
                       {"tone", class_of(page.tone)},
                       {"findings", list_of(page.findings)},
                       {"remarks", list_of(page.remarks)},
                       {"facts", facts},
                       {"sections", sections_of(page)},
                       {"provenance", page.provenance},
                       {"style", std::string(assets::style)},
                       {"script", std::string(assets::script)},
                       {"chart_js", std::string(assets::chart_js)},
                       {"notice", std::string(assets::notice)}}));
}

}  // namespace spillway::report
