#include <utility>

#include <komet/io/detail/read/labelling.hpp>
#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/detail/read/table.hpp>
#include <komet/io/detail/table/annotations.hpp>
#include <komet/io/detail/table/parser.hpp>
#include <komet/io/detail/table/ranks.hpp>
#include <komet/io/detail/table/totals.hpp>
#include <komet/io/detail/text.hpp>

namespace komet::detail {
namespace {

std::vector<std::string> column_names(TableLayout& layout) {
  std::vector<std::string> names;
  if (layout.names.empty()) return names;
  names.reserve(layout.value_columns.size());
  for (const Index column : layout.value_columns) names.push_back(std::move(layout.names[column]));
  return names;
}

}  // namespace

template <class Real>
Input<Real> read_table(const std::filesystem::path& path, const InputOptions& options, const CellRule& rule) {
  Input<Real> input;
  Table table = parse_table(path, options, rule, cell_type_of<Real>(), input.notes);
  // Genotypes leave no room for a total or a length.
  if (rule.meaning != Meaning::allele_count || !options.rank.empty())
    choose_rank(table, options, input.notes);
  if (rule.meaning != Meaning::allele_count) {
    refuse_annotations(table);
    if (to_lower(options.rank) != "all") {
      refuse_totals(table, Axis::columns);
      refuse_totals(table, Axis::rows);
    }
  }

  if (needs_labels(options)) {
    input.labels.ids = options.transpose ? column_names(table.layout) : std::move(table.labels);
    input.labels.records = std::move(options.transpose ? table.layout.records : table.records);
  }
  input.record_count = options.transpose ? table.layout.record_count : table.record_count;
  if (needs_sample_names(options))
    input.samples = options.transpose ? std::move(table.labels) : column_names(table.layout);
  Matrix matrix = std::move(table.cells).matrix(table.file);
  matrix.spare_memory = options.memory - matrix.rows * matrix.columns * matrix.type.size;
  matrix.scratch_folder = options.scratch_folder;
  input.source = read_matrix<Real>(std::move(matrix), options.transpose, {});
  return input;
}

template Input<float> read_table(const std::filesystem::path&, const InputOptions&, const CellRule&);
template Input<double> read_table(const std::filesystem::path&, const InputOptions&, const CellRule&);

}  // namespace komet::detail
