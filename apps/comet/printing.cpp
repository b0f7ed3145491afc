#include <climits>
#include <cstdio>
#include <vector>

#include <fmt/format.h>

#include <komet/apps/comet/printing.hpp>
#include <komet/apps/program/messages.hpp>
#include <komet/io/process.hpp>

namespace komet::app::comet {
namespace {

using komet::comet::Totals;

#ifdef NDEBUG
constexpr const char* build_kind = "release";
#else
constexpr const char* build_kind = "debug";
#endif

/// Writes whole lines, and no more at once than a pipe keeps together, so that ranks do not cut each other's.
class Lines {
 public:
  void add(const std::string& line) {
    if (text_.size() + line.size() >= PIPE_BUF) flush();
    text_ += line;
    text_ += '\n';
  }

  void flush() {
    print_output(text_);
    text_.clear();
  }

 private:
  std::string text_;
};

void add_passes(const Flags& flags, Lines& lines) {
  if (flags.phases.count * flags.stages.count == 1) return;
  for (Index phase = flags.phases.wanted.begin; phase < flags.phases.wanted.end; ++phase) {
    for (Index stage = flags.stages.wanted.begin; stage < flags.stages.wanted.end; ++stage) {
      lines.add("Completed" + (flags.phases.count > 1 ? fmt::format(" phase {}", phase) : "") +
                (flags.stages.count > 1 ? fmt::format(" stage {}", stage) : ""));
    }
  }
}

std::string totals_line(const Flags& flags, const Totals& totals) {
  std::string line = flags.checksum ? fmt::format("metrics checksum {} ", totals.checksum) : "";
  const auto count = [&](const char* name, auto value) {
    line += fmt::format("{} {:.0f} ", name, static_cast<double>(value));
  };
  const auto ratio = [&](const char* name, double above, double below) {
    line += fmt::format("{} {:e} ", name, below > 0 ? above / below : 0);
  };
  const auto seconds = [&](const char* name, double value) {
    line += fmt::format("{} {:.6f} ", name, value);
  };

  const double ranks = flags.ranks();
  const double cells = flags.is_ps() ? 1 : 1 << flags.way;
  const double values = static_cast<double>(totals.compared) * cells;
  const double comparisons = static_cast<double>(totals.compared) * static_cast<double>(flags.fields);
  const double operations = 2 * totals.multiplied;

  seconds("ctime", totals.compute_seconds);
  count("ops", operations);
  ratio("ops_rate", operations, totals.compute_seconds);
  ratio("ops_rate/proc", operations, totals.compute_seconds * ranks);
  ratio("gemmrate/proc", operations, totals.multiply_seconds * ranks);
  count("vcmp", totals.compared);
  count("vacmp", totals.compared);
  if (!flags.output_stub.empty()) count("vcmpout", totals.records);
  count("cmp", comparisons * cells);
  count("acmp", comparisons * cells);
  count("ecmp", comparisons);
  count("eacmp", comparisons);
  ratio("ecmp_rate", comparisons, totals.compute_seconds);
  ratio("ecmp_rate/proc", comparisons, totals.compute_seconds * ranks);
  count("ment", values);
  count("mentc", values);
  if (flags.checksum) {
    count("me", values);
    count("mezero", values - static_cast<double>(totals.nonzero_records));
    ratio("fracnonzero", static_cast<double>(totals.nonzero_records), values);
  }
  // The fields that measure nothing here keep their place, for scripts that count words.
  seconds("vctime", totals.setup_seconds);
  seconds("mctime", 0);
  if (flags.checksum) seconds("cktime", totals.checksum_seconds);
  seconds("intime", totals.input_seconds);
  seconds("outtime", totals.output_seconds);
  count("cpumem", totals.peak_memory);
  count("gpumem", 0);
  seconds("tottime", totals.total_seconds);
  return fmt::format("{}prec {} build {}{} kernel {}", line, flags.double_precision ? "double" : "single",
                     build_kind, flags.automatic_tc ? " tc_eff 0" : "", totals.kernel);
}

}  // namespace

void print_vector(const Flags& flags, Index vector, std::span<const double> fields) {
  const Index block_vectors = (flags.vectors + flags.vector_blocks - 1) / flags.vector_blocks;
  const Index block_fields = (flags.fields + flags.field_blocks - 1) / flags.field_blocks;
  Lines lines;
  for (Index field = 0; field < flags.fields; ++field) {
    const std::string value = flags.is_ps() ? fmt::format("{:.16e}", fields[field])
                                            : fmt::format("{:02b}", static_cast<int>(fields[field]));
    lines.add(fmt::format("vec_proc {} vec {} field_proc {} field {} value {}", vector / block_vectors,
                          vector % block_vectors, field / block_fields, field % block_fields, value));
  }
  lines.flush();
}

void print_records(const Flags& flags, std::span<const Record> records) {
  const auto tuple = [&](Index first, Index second, Index third) {
    return flags.way == 2 ? fmt::format(" ({},{})", first, second)
                          : fmt::format(" ({},{},{})", first, second, third);
  };
  Lines lines;
  for (const Record& record : records) {
    lines.add(fmt::format("element{}{}: value: {:.17e}", tuple(record.i, record.j, record.k),
                          flags.is_ps() ? "" : tuple(record.allele_i, record.allele_j, record.allele_k),
                          record.value));
  }
  lines.flush();
}

void print_summary(const Flags& flags, const Totals& totals) {
  Lines lines;
  add_passes(flags, lines);
  lines.add(totals_line(flags, totals));
  lines.flush();
}

void warn(const std::string& message) { print_message("komet: warning: " + message + "\n"); }

}  // namespace komet::app::comet
