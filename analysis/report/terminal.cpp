#include <algorithm>

#include "spillway/analysis/report/page.hpp"
#include "spillway/io/text/columns.hpp"

namespace spillway::report {
namespace {

/// In letters. Fixed, so that a log reads as the terminal did.
constexpr std::size_t terminal_width = 100;

std::string line_of(const std::string& text) {
  return text.empty() ? "" : text + "\n";
}

std::string as_table(const Listing& listing) {
  TextRows rows{listing.columns};
  for (const std::vector<Cell>& cells : listing.rows) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Cell& cell : cells) row.push_back(cell.text);
  }
  for (std::vector<std::string>& row : rows) {
    while (!row.empty() && row.back().empty()) row.pop_back();
    row.insert(row.begin(), "");
  }
  return in_columns(rows);
}

/// The first `kept` columns, and those from `from` until `to`.
Listing part_of(Listing listing, std::size_t kept, std::size_t from, std::size_t to) {
  const auto cut = [&](auto& cells) {
    cells.resize(to);
    cells.erase(cells.begin() + std::ptrdiff_t(kept), cells.begin() + std::ptrdiff_t(from));
  };
  cut(listing.columns);
  for (std::vector<Cell>& row : listing.rows) cut(row);
  return listing;
}

/// As many tables as it takes, each starting with the columns that name the rows. If those would
/// fill half of each, the rows are numbered instead.
std::string in_parts(Listing listing) {
  const auto width = [&](std::size_t kept, std::size_t from, std::size_t to) {
    return longest_line(as_table(part_of(listing, kept, from, to)));
  };
  std::size_t kept = listing.naming_columns.value_or(0);
  if (width(0, 0, listing.columns.size()) <= terminal_width) return as_table(listing);
  if (width(0, 0, kept) > terminal_width / 2) {
    kept = 1;
    listing.columns.insert(listing.columns.begin(), "Row");
    for (std::size_t i = 0; i < listing.rows.size(); ++i)
      listing.rows[i].insert(listing.rows[i].begin(), std::to_string(i + 1));
  }
  std::string text;
  for (std::size_t from = kept, to = kept; from < listing.columns.size(); from = to) {
    ++to;
    while (to < listing.columns.size() && width(kept, from, to + 1) <= terminal_width) ++to;
    text += (text.empty() ? "" : "\n") + as_table(part_of(listing, kept, from, to));
  }
  return text;
}

/// Each row is a paragraph under its first cell.
std::string as_paragraphs(const Listing& listing) {
  std::string text;
  for (const std::vector<Cell>& cells : listing.rows) {
    TextRows rows;
    for (std::size_t i = 1; i < cells.size(); ++i) {
      if (!cells[i].text.empty()) rows.push_back({"", listing.columns.at(i), cells[i].text});
    }
    text += "\n" + line_of(cells.at(0).text) + in_columns(rows);
  }
  return text;
}

std::string terminal_text(Listing listing) {
  if (listing.rows.empty()) return "";
  if (listing.rows.size() > listing.most_in_terminal) {
    const auto more = static_cast<double>(listing.rows.size() - listing.most_in_terminal);
    listing.rows.resize(listing.most_in_terminal);
    listing.caption = "  … and " + counted(more, "more row") +
                      (listing.caption.empty() ? "" : "\n" + listing.caption);
  }
  if (listing.naming_columns) return in_parts(listing) + line_of(listing.caption);
  // Sentences fit a terminal only in the last column, and perhaps in one other.
  int prose = 0;
  for (std::size_t i = 0; i + 1 < listing.columns.size(); ++i) prose += listing.is_prose(i) ? 1 : 0;
  return (prose > 1 ? as_paragraphs(listing) : as_table(listing)) + line_of(listing.caption);
}

std::string terminal_text(const Bullets& bullets) {
  std::string text;
  for (const std::string& item : bullets.items) text += "  - " + item + "\n";
  return text;
}

template <class Kind>
std::string under_title(const Block& block, const Section& section) {
  const auto* held = std::get_if<Kind>(&block);
  const std::string text = held != nullptr && held->in_terminal ? terminal_text(*held) : "";
  if (text.empty()) return "";
  return "\n" + line_of(held->title.empty() ? section.title : held->title) + text;
}

}  // namespace

bool Listing::is_prose(std::size_t column) const {
  return std::ranges::any_of(rows, [&](const std::vector<Cell>& row) {
    return column < row.size() && row[column].text.size() > 40;
  });
}

std::string as_text(const Page& page) {
  std::string text = page.name + (page.about.empty() ? "" : ": " + page.about) + "\n\n";
  text += line_of(page.verdict);
  for (const std::string& finding : page.findings) text += "  - " + line_of(finding);
  for (const std::string& remark : page.remarks) text += line_of(remark);

  TextRows facts;
  for (const auto& [label, value, detail] : page.facts) {
    facts.push_back({label, value});
    if (!detail.empty()) facts.back().push_back(detail);
  }
  if (!facts.empty()) text += "\n" + in_columns(facts);

  for (const Section& section : page.sections) {
    for (const Block& block : section.blocks) {
      text += under_title<Listing>(block, section) + under_title<Bullets>(block, section);
    }
  }
  return text;
}

}  // namespace spillway::report
