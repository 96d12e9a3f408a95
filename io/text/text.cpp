#include "spillway/io/text/text.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Detectors are statistical, and misread short files. ICU's takes UTF-8 with one "ä" for
/// ISO-8859-1, and Windows-1252 with "µs" for UTF-16. uchardet takes both for IBM852.
const char* encoding_of(const char* bytes, int size) {
  UErrorCode status = U_ZERO_ERROR;
  if (const char* marked = ucnv_detectUnicodeSignature(bytes, size, nullptr, &status))
    return marked;
  if (size >= 2 && (bytes[0] == 0 || bytes[1] == 0)) return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
  u_strFromUTF8(nullptr, 0, nullptr, bytes, size, &status);
  return status == U_INVALID_CHAR_FOUND ? "windows-1252" : "UTF-8";
}

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\n';
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& file) {
  const auto size = static_cast<int>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding_of(bytes.data(), size), &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::string text;
  icu::UnicodeString(bytes.data(), size, from.getAlias(), status).toUTF8String(text);
  if (status > U_ZERO_ERROR || text.find('\0') != std::string::npos) {
    throw BadInput({.file = file}, "is not text in UTF-8, UTF-16 or Windows-1252");
  }
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  text = boost::replace_all_copy(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string read_text(const std::filesystem::path& file, Bytes limit) {
  return decode_text(read_file(file, limit), file);
}

void each_line(std::string_view text, const std::string& file,
               const std::function<void(std::string_view, const Location&)>& read) {
  Location where{file};
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    ++where.line;
    read_at(where, [&] {
      if (end - start > limits::log_line)
        throw BadValue("is longer than the limit of 1 MiB for a line");
      read(text.substr(start, end - start), where);
    });
    start = end + 1;
  }
}

std::string as_printed(std::string_view text) {
  constexpr std::string_view escape = "\x1B[";
  std::string plain;
  for (std::size_t at = text.find(escape); at != std::string_view::npos; at = text.find(escape)) {
    plain += text.substr(0, at);
    const std::size_t letter = text.find_first_not_of("0123456789;?", at + escape.size());
    text.remove_prefix(std::min(letter, text.size() - 1) + 1);
  }
  plain += text;
  boost::replace_all(plain, "\u00A0", " ");
  return plain;
}

std::string_view trimmed(std::string_view text) {
  return boost::trim_copy_if(text, is_blank);
}

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  return boost::split(parts, text, [=](char letter) { return letter == separator; });
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  std::erase(boost::split(words, text, is_blank), "");
  return words;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string in_quotes(std::string_view text) {
  std::size_t end = std::min<std::size_t>(text.size(), 80);
  while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;  // Finish a UTF-8 character.
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, end < text.size() ? "…" : "");
}

}  // namespace spillway
