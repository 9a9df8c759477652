#pragma once

#include <concepts>
#include <foldwise/core/concepts.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/times.hpp>
#include <foldwise/model/detail/terms_used.hpp>
#include <foldwise/model/frozen_model.hpp>
#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// Any model, with its type erased. Asking for what the model does not offer throws an `InputError` that names it,
/// with the code "not_offered".
class AnyModel {
 public:
  template <class M>
    requires(!std::same_as<M, AnyModel> && Model<M>)
  explicit AnyModel(M model) : held_(std::make_shared<const Holder<M>>(std::move(model))) {}

  [[nodiscard]] Eigen::VectorXd predict(const Predictors& x) const { return held_->predict(x); }
  [[nodiscard]] Eigen::MatrixXd survival(const Predictors& x, const std::vector<double>& times) const {
    return held_->survival(x, times);
  }
  [[nodiscard]] std::vector<std::string> selected() const { return held_->selected(); }
  [[nodiscard]] bool has_selected() const { return held_->has_selected(); }
  [[nodiscard]] Eigen::VectorXd coefficients() const { return held_->coefficients(); }
  [[nodiscard]] bool has_survival() const { return held_->has_survival(); }
  [[nodiscard]] bool has_coefficients() const { return held_->has_coefficients(); }
  [[nodiscard]] FitStatus status() const { return held_->status(); }
  [[nodiscard]] FrozenModel freeze() const { return held_->freeze(); }
  [[nodiscard]] bool has_freeze() const { return held_->has_freeze(); }
  [[nodiscard]] Ties ties() const { return held_->ties(); }

  /// The positions of the terms of `schema` that it uses, where it was fitted to those.
  [[nodiscard]] Positions terms_used(const Schema& schema) const { return held_->terms_used(schema); }

  /// The model itself, or null if it is not an `M`.
  template <class M>
  [[nodiscard]] const M* get() const {
    const auto* holder = dynamic_cast<const Holder<M>*>(held_.get());
    return holder == nullptr ? nullptr : &holder->model;
  }

  friend std::ostream& operator<<(std::ostream& out, const AnyModel& model) {
    model.held_->print(out);
    return out;
  }

 private:
  struct Held {
    virtual ~Held() = default;
    [[nodiscard]] virtual Eigen::VectorXd predict(const Predictors& x) const = 0;
    [[nodiscard]] virtual Eigen::MatrixXd survival(const Predictors& x, const std::vector<double>& times) const = 0;
    [[nodiscard]] virtual std::vector<std::string> selected() const = 0;
    [[nodiscard]] virtual Eigen::VectorXd coefficients() const = 0;
    [[nodiscard]] virtual bool has_selected() const = 0;
    [[nodiscard]] virtual bool has_survival() const = 0;
    [[nodiscard]] virtual bool has_coefficients() const = 0;
    [[nodiscard]] virtual FitStatus status() const = 0;
    [[nodiscard]] virtual FrozenModel freeze() const = 0;
    [[nodiscard]] virtual bool has_freeze() const = 0;
    [[nodiscard]] virtual Ties ties() const = 0;
    [[nodiscard]] virtual Positions terms_used(const Schema& schema) const = 0;
    virtual void print(std::ostream& out) const = 0;
  };

  [[noreturn]] static void lacks(const char* member) {
    detail::refuse({"not_offered"}, "this model has no ", member, "; give it one");
  }

  template <class M>
  struct Holder final : Held {
    M model;

    explicit Holder(M given) : model(std::move(given)) {}

    [[nodiscard]] Eigen::VectorXd predict(const Predictors& x) const override { return model.predict(x); }
    [[nodiscard]] bool has_selected() const override { return offers_selected(model); }
    [[nodiscard]] bool has_survival() const override { return offers_survival(model); }
    [[nodiscard]] bool has_coefficients() const override { return offers_coefficients(model); }
    [[nodiscard]] bool has_freeze() const override { return offers_freeze(model); }
    [[nodiscard]] FitStatus status() const override { return status_of(model); }

    [[nodiscard]] Eigen::MatrixXd survival(const Predictors& x, const std::vector<double>& times) const override {
      if constexpr (HasSurvival<M>) return model.survival(x, times);
      lacks("survival(x, times), which predicted risks need");
    }
    [[nodiscard]] std::vector<std::string> selected() const override {
      if constexpr (HasSelected<M>) return model.selected();
      lacks("selected()");
    }
    [[nodiscard]] Eigen::VectorXd coefficients() const override {
      if constexpr (HasCoefficients<M>) return model.coefficients();
      lacks("coefficients()");
    }
    [[nodiscard]] FrozenModel freeze() const override {
      if constexpr (HasFreeze<M>) return model.freeze();
      lacks("freeze()");
    }
    [[nodiscard]] Ties ties() const override {
      if constexpr (requires { Ties{model.ties()}; }) return model.ties();
      return Ties::efron;
    }
    [[nodiscard]] Positions terms_used(const Schema& schema) const override {
      if constexpr (HasSelected<M>) return detail::terms_used(model, schema);
      lacks("selected()");
    }
    void print(std::ostream& out) const override {
      if constexpr (requires { out << model; }) {
        out << model;
      } else {
        out << "A model that does not print itself.\n";
      }
    }
  };

  std::shared_ptr<const Held> held_;
};

}  // namespace foldwise
