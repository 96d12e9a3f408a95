# A codec profile, written by `spillway calibrate`.
version: 1
kind: lines
provenance:
  source: inputs/lines.txt
  date: 2027-01-02
  cpu: AMD EPYC
  libraries: [lz4 1.9.4, snappy 1.1.9, zlib 1.2.13, zstd 1.5.4]
codecs:
  none: {bytes: [67, 67, 67, 67]}
  lz4:
    bytes: [57, 57, 57, 57]
    compress_ns: [350, 300, 290, 290]
    decompress_ns: [90, 80, 50, 60]
  snappy:
    bytes: [52, 52, 52, 52]
    compress_ns: [190, 190, 150, 151]
    decompress_ns: [190, 120, 100, 101]
  zlib:
    bytes: [56, 56, 56, 56]
    compress_ns: [3677, 3587, 3557, 3507]
    decompress_ns: [381, 361, 331, 370]
  zstd:
    bytes: [63, 63, 63, 63]
    compress_ns: [1472, 1483, 1452, 1453]
    decompress_ns: [250, 211, 210, 211]
chunks:
  lz4: {bytes: [117], compress_ns: [501], decompress_ns: [141]}
  none: {bytes: [268]}
  snappy: {bytes: [119], compress_ns: [401], decompress_ns: [360]}
  zlib: {bytes: [89], compress_ns: [5259], decompress_ns: [641]}
  zstd: {bytes: [93], compress_ns: [1753], decompress_ns: [391]}
