#include "spillway/models/codec/lookup.hpp"

namespace spillway::codec {

std::vector<Encoding> in_chunks(const Profile& payload, std::string_view codec, Bytes chunk) {
  std::vector<Encoding> encodings = payload.with(codec);
  const auto measured = payload.chunks.find(codec);
  if (measured == payload.chunks.end()) return encodings;

  const Summary mean = summarize(measured->second);
  const Bytes whole = summarize(payload.chunks.at("none")).size;
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    const Bytes size = payload.raw()[i].size;
    if (chunk > measured_chunk && size >= chunk) continue;
    const double share = size / whole;
    encodings[i] = {mean.size * share, mean.compress * share, mean.decompress * share};
  }
  return encodings;
}

const std::vector<Encoding>& Lookup::work_out(const Profile& payload) {
  if (chunk_ == Bytes()) return payload.with(codec_);
  return *owned_.emplace_back(
      std::make_shared<std::vector<Encoding>>(in_chunks(payload, codec_, chunk_)));
}

}  // namespace spillway::codec
