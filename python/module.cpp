// The module komet._core. It only converts: calls.hpp has the work, and komet/_core.pyi the types.

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <komet/apps/common/progress_bar.hpp>
#include <komet/core/machine.hpp>
#include <komet/io/file_error.hpp>
#include <komet/io/text.hpp>
#include <komet/python/calls.hpp>

namespace komet::python {
namespace {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// Labels and paths need not be UTF-8. As in Python's own file names, the other bytes become surrogates.

std::string bytes_of(nb::handle text) {
  const auto bytes = nb::cast<nb::bytes>(text.attr("encode")("utf-8", "surrogateescape"));
  return {bytes.c_str(), bytes.size()};
}

std::vector<std::string> bytes_of_each(const nb::list& texts) {
  std::vector<std::string> all;
  all.reserve(texts.size());
  for (const nb::handle text : texts) all.push_back(bytes_of(text));
  return all;
}

nb::object str_of(std::string_view bytes) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
  PyObject* const text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape");
  if (text == nullptr) throw nb::python_error();
  return nb::steal(text);
}

nb::list str_of_each(const std::vector<std::string>& all) {
  nb::list texts;
  for (const std::string& bytes : all) texts.append(str_of(bytes));
  return texts;
}

nb::list texts_of(const std::vector<InputNote>& notes) {
  nb::list texts;
  for (const InputNote& note : notes) texts.append(printable(note.text));
  return texts;
}

/// A NumPy array that owns these numbers.
template <class Number>
nb::object array_of(std::vector<Number> numbers) {
  auto* const kept = new std::vector<Number>(std::move(numbers));
  const nb::capsule owner(kept, [](void* list) noexcept { delete static_cast<std::vector<Number>*>(list); });
  // NumPy takes no null pointer, which an empty vector may have.
  kept->reserve(1);
  return nb::cast(nb::ndarray<nb::numpy, Number, nb::ndim<1>>(kept->data(), {kept->size()}, owner));
}

nb::object array_of(Distances distances) {
  const nb::capsule owner(distances.values.get(),
                          [](void* list) noexcept { delete[] static_cast<double*>(list); });
  return nb::cast(
      nb::ndarray<nb::numpy, double, nb::ndim<1>>(distances.values.release(), {distances.count}, owner));
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// A table in NumPy's memory. Holding a view of each array keeps it from being freed or resized.
class Table {
 public:
  Table(Index rows, Index columns, const nb::list& row_names, const nb::list& column_names)
      : table_(std::make_shared<HeldTable>(
            HeldTable{rows, columns, {}, bytes_of_each(row_names), bytes_of_each(column_names)})) {}

  void set_dense(nb::handle values) {
    const Py_buffer& view = view_of(values);
    table_->cells = DenseCells{numbers_in(values, view), view.strides[0], view.strides[1]};
  }

  void set_sparse(bool by_columns, nb::handle starts, nb::handle places, nb::handle values) {
    const auto list = [&](nb::handle array) { return numbers_in(array, view_of(array)); };
    table_->cells = SparseCells{by_columns, static_cast<Index>(nb::len(values)), list(starts), list(places),
                                list(values)};
  }

  [[nodiscard]] std::shared_ptr<const HeldTable> held() const { return table_; }

 private:
  const Py_buffer& view_of(nb::handle array) {
    PyObject* const view = PyMemoryView_FromObject(array.ptr());
    if (view == nullptr) throw nb::python_error();
    views_.push_back(nb::steal(view));
    return *PyMemoryView_GET_BUFFER(view);
  }

  static HeldNumbers numbers_in(nb::handle array, const Py_buffer& view) {
    return {view.buf, nb::cast<std::string>(array.attr("dtype").attr("str"))};
  }

  std::shared_ptr<HeldTable> table_;
  std::vector<nb::object> views_;
};

void translate(const std::exception_ptr& failure, void* /*unused*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const FileError& error) {
    // OSError chooses its own subclass.
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), printable(error.what())).ptr());
  } catch (const TooLarge& error) {
    PyErr_SetString(PyExc_MemoryError, printable(error.what()).c_str());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_ValueError, printable(error.what()).c_str());
  }
}

void bind_requests(nb::module_& module) {
  nb::class_<app::ListedOption>(module, "Option")
      .def_ro("name", &app::ListedOption::name)
      .def_ro("placeholder", &app::ListedOption::placeholder)
      .def_ro("help", &app::ListedOption::help)
      .def_ro("repeats", &app::ListedOption::repeats);

  nb::class_<Table>(module, "Table")
      .def(nb::init<Index, Index, const nb::list&, const nb::list&>())
      .def("set_dense", &Table::set_dense)
      .def("set_sparse", &Table::set_sparse);

  nb::class_<Request>(module, "Request")
      .def("__init__",
           [](Request* self, const std::string& command, const nb::list& options, const nb::list& inputs) {
             const std::vector<std::string> paths = bytes_of_each(inputs);
             new (self) Request{command, bytes_of_each(options), {paths.begin(), paths.end()}};
           })
      .def_rw("has_output", &Request::has_output)
      .def_rw("free_memory", &Request::free_memory)
      .def(
          "set_table", [](Request& self, const Table& table) { self.table = table.held(); },
          nb::keep_alive<1, 2>())
      .def("add_covariate",
           [](Request& self, std::string name, std::vector<double> values) {
             self.covariates.push_back({std::move(name), std::move(values)});
           })
      .def("set_status", [](Request& self, const std::vector<int>& codes) {
        for (const int code : codes)
          self.status.push_back(code < 0 ? Status::unknown : code == 0 ? Status::control : Status::affected);
      });

  nb::class_<Watch>(module, "Watch")
      .def(nb::init<>())
      .def("cancel", &Watch::cancel)
      .def("progress", [](const Watch& self) {
        const Progress now = self.progress();
        return nb::make_tuple(now.is_over ? "" : app::stage_name(now.stage), now.done, now.total);
      });
}

void bind_results(nb::module_& module) {
  nb::class_<Rows>(module, "Rows")
      .def_prop_ro("metric", [](const Rows& self) { return self.metric->name; })
      .def_ro("neighbors", &Rows::neighbors)
      .def_ro("columns", &Rows::columns)
      .def_ro("count", &Rows::count)
      .def_ro("warning", &Rows::warning)
      .def_prop_ro("summary", [](const Rows& self) { return printable(self.summary); })
      .def_prop_ro("notes", [](const Rows& self) { return texts_of(self.notes); })
      .def("records", [](const Rows& self) { return array_of(self.labels.records); })
      .def("positions", [](const Rows& self) { return array_of(self.labels.positions); })
      .def("ids", [](const Rows& self) { return str_of_each(self.labels.ids); })
      .def("chromosomes", [](const Rows& self) { return str_of_each(self.labels.chromosomes); })
      .def("alleles",
           [](const Rows& self) {
             nb::list texts;
             for (const std::array<std::string, 2>& alleles : self.labels.alleles) {
               for (const std::string& allele : alleles) texts.append(str_of(allele));
             }
             return texts;
           })
      .def("numbers", [](const Rows& self, const std::string& column) {
        return std::visit([](auto numbers) { return array_of(std::move(numbers)); },
                          without_gil([&] { return self.numbers(column); }));
      });

  nb::class_<Components>(module, "Components")
      .def_prop_ro("summary", [](const Components& self) { return printable(self.summary); })
      .def_prop_ro("notes", [](const Components& self) { return texts_of(self.outcome.input.notes); })
      .def_prop_ro("total", [](const Components& self) { return self.outcome.components.total; })
      .def("values", [](const Components& self) { return array_of(self.outcome.components.values); })
      .def("scores", [](const Components& self) { return array_of(self.outcome.components.scores); })
      .def("names", [](const Components& self) { return str_of_each(self.outcome.names); })
      .def("families", [](const Components& self) { return str_of_each(self.outcome.families); });
}

void bind(nb::module_& module) {
  // A call that was interrupted may still be ending when Python does.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  bind_requests(module);
  bind_results(module);
  module.attr("version") = KOMET_VERSION;
  module.attr("can_restart") = this_build().can_restart;
  module.def("allowed_memory", [] { return this_allowance().memory; });
  module.def("duration_text", duration_text);
  module.def("options_of", options_of);
  module.def("search", search, WithoutGil());
  module.def("find_components", find_components, WithoutGil());
  module.def("pair_distances", [](const Request& request, Watch& watch) {
    return array_of(without_gil([&] { return pair_distances(request, watch); }));
  });
  module.def("read_store", read_store, WithoutGil());
}

}  // namespace
}  // namespace komet::python

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param): nanobind's own names.
NB_MODULE(_core, module) { komet::python::bind(module); }
