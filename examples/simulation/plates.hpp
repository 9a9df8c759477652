// A SIMULATED laboratory: writes the exports that a PCR instrument would, for patients whose truth is known.
#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <foldwise/foldwise.hpp>
#include <fstream>
#include <string>
#include <vector>

namespace simulation {

namespace fw = foldwise;

struct Assay {
  const char* name;
  double usual_cq, efficiency;
  double variation;  ///< The SD of its log2 expression between patients.
  double effect;     ///< The log hazard ratio of a doubling.
};

/// REF3 is a poor reference. MARK3 is so rare that it is often not detected.
inline constexpr std::array<Assay, 7> assays{{{"REF1", 19, 2, 0.1, 0},
                                              {"REF2", 22, 1.95, 0.1, 0},
                                              {"REF3", 24, 2, 0.9, 0},
                                              {"MARK1", 26, 1.9, 1, 0.7},
                                              {"MARK2", 28, 2, 1, -0.5},
                                              {"MARK3", 35, 2, 1.5, 0},
                                              {"MARK4", 27, 2, 1, 0}}};

struct Patient {
  std::string id;
  std::array<double, assays.size()> expression{};  ///< Log2, against the usual.
  double rna = 0;                                  ///< Log2 of how much went into the wells.
};

/// One plate for each assay, in QuantStudio's layout: the patients and the calibrator in duplicate, a dilution series,
/// and a control with no template. Every run drifts. Returns the files.
inline std::vector<std::filesystem::path> run_plates(const std::filesystem::path& folder, const std::string& batch,
                                                     std::vector<Patient> patients, fw::Random& random) {
  patients.push_back({.id = "CAL"});
  std::vector<std::filesystem::path> files;
  for (std::size_t a = 0; const Assay& assay : assays) {
    files.push_back(folder / (batch + '-' + assay.name + ".txt"));
    std::ofstream out(files.back());
    out << "* Experiment Name = SIMULATED\n\n[Results]\nWell\tOmit\tSample Name\tTarget Name\tTask\tCT\tQuantity\n";
    const double drift = 0.8 * random.normal();
    int well = 0;
    const auto write = [&](const std::string& sample, const char* task, double log2_amount,
                           const std::string& quantity) {
      const double cq = assay.usual_cq - log2_amount / std::log2(assay.efficiency) + drift + 0.08 * random.normal();
      out << ++well << "\tfalse\t" << sample << '\t' << assay.name << '\t' << task << '\t'
          << (cq < 38 ? std::to_string(cq) : "Undetermined") << '\t' << quantity << '\n';
    };
    for (const Patient& patient : patients)
      for (int replicate = 0; replicate < 2; ++replicate)
        write(patient.id, "UNKNOWN", patient.expression[a] + patient.rna, "");
    for (const int copies : {10, 100, 1000, 10000}) write("", "STANDARD", std::log2(copies), std::to_string(copies));
    write("", "NTC", -100, "");
    ++a;
  }
  return files;
}

/// Writes clinical.csv, and returns its patients.
inline std::vector<Patient> recruit(const std::filesystem::path& folder, int count, fw::Random& random) {
  std::ofstream out(folder / "clinical.csv");
  out << "id,age,sex,days,died\n";
  std::vector<Patient> patients;
  for (int i = 1; i <= count; ++i) {
    Patient& patient = patients.emplace_back(Patient{.id = 'P' + std::to_string(i), .rna = random.normal()});
    const double age = std::round(62 + 10 * random.normal());
    double log_hazard = 0.03 * (age - 62);
    for (std::size_t a = 0; a < assays.size(); ++a)
      log_hazard += assays[a].effect * (patient.expression[a] = assays[a].variation * random.normal());
    const double death = -700 * std::log(random.uniform()) * std::exp(-log_hazard);
    const double last_seen = 300 + 700 * random.uniform();
    out << patient.id << ',' << age << ',' << (i % 2 == 0 ? "female" : "male") << ','
        << std::ceil(std::min(death, last_seen)) << ',' << (death <= last_seen ? 1 : 0) << '\n';
  }
  return patients;
}

}  // namespace simulation
