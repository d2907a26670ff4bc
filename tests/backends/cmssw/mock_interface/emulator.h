// A minimal mock of CMSSW's hls4ml interface, for machines without the real one.
#pragma once
#include <any>
#include <dlfcn.h>
#include <memory>
#include <stdexcept>
#include <string>

namespace hls4mlEmulator {

struct Model {
    virtual void prepare_input(std::any) = 0;
    virtual void predict() = 0;
    virtual void read_result(std::any) = 0;
    virtual ~Model() {}
};

struct ModelLoader {
    std::string name;
    explicit ModelLoader(const std::string &name) : name(name) {}

    std::shared_ptr<Model> load_model() {
        // Stricter than CMSSW: every model sees the symbols of those loaded before it.
        void *library = dlopen((name + ".so").c_str(), RTLD_NOW | RTLD_GLOBAL);
        if (!library)
            throw std::runtime_error(dlerror());
        auto create = reinterpret_cast<Model *(*)()>(dlsym(library, "create_model"));
        return {create(), reinterpret_cast<void (*)(Model *)>(dlsym(library, "destroy_model"))};
    }
};

} // namespace hls4mlEmulator
