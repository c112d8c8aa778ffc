// What every MEX binding uses. Each .cpp file in this folder becomes the native MEX file of the
// kernel of its name, and each .cu file the CUDA one. A binding defines `describe` and `run`.
#pragma once

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include "mex.h"

namespace twinbench {

inline void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

// An array in MATLAB's own order, as `count` consecutive records.
template <class T>
struct Records {
    const T* data;
    std::size_t count;
};

class Call {
public:
    Call(int wanted, mxArray** outputs, int given, const mxArray** inputs)
        : wanted_(wanted), given_(given), outputs_(outputs), inputs_(inputs) {}

    // Input k, which must be real and of the class `id`, in records of `width` values.
    template <class T>
    Records<T> records(int k, mxClassID id, std::size_t width = 1) const {
        const mxArray* array = input(k);
        require(mxGetClassID(array) == id && !mxIsComplex(array) && !mxIsSparse(array),
                "An argument has the wrong class.");
        require(mxGetNumberOfElements(array) % width == 0, "An argument has the wrong size.");
        return {static_cast<const T*>(mxGetData(array)), mxGetNumberOfElements(array) / width};
    }

    Records<double> doubles(int k, std::size_t width = 1) const {
        return records<double>(k, mxDOUBLE_CLASS, width);
    }

    double number(int k) const {
        const Records<double> values = doubles(k);
        require(values.count == 1, "An argument must be one number.");
        return values.data[0];
    }

    // A short ASCII name, such as that of an operation.
    std::string word(int k) const {
        char letters[64];
        require(mxGetString(input(k), letters, sizeof letters) == 0, "An argument must be a word.");
        return letters;
    }

    // Makes output k, full of zeros. One that the caller did not ask for is freed by MATLAB.
    template <class T>
    T* matrix(int k, mxClassID id, std::size_t rows, std::size_t columns = 1) {
        mxArray* array = mxCreateNumericMatrix(rows, columns, id, mxREAL);
        if (k == 0 || k < wanted_) outputs_[k] = array;
        return static_cast<T*>(mxGetData(array));
    }

    double* column(int k, std::size_t rows) { return matrix<double>(k, mxDOUBLE_CLASS, rows); }

private:
    const mxArray* input(int k) const {
        require(k < given_, "An argument is missing.");
        return inputs_[k];
    }

    int wanted_, given_;
    mxArray** outputs_;
    const mxArray** inputs_;
};

// The answer to a call with no argument, which twinbench.doctor shows. Throws if nothing can run.
static std::string describe();
static void run(Call& call);

}  // namespace twinbench

void mexFunction(int wanted, mxArray** outputs, int given, const mxArray** inputs) {
    // Raising a MATLAB error may skip destructors, so it waits until none is left to run.
    char message[512];
    try {
        if (given == 0) {
            outputs[0] = mxCreateString(twinbench::describe().c_str());
        } else {
            twinbench::Call call(wanted, outputs, given, inputs);
            twinbench::run(call);
        }
        return;
    } catch (const std::bad_alloc&) {
        std::snprintf(message, sizeof message, "Out of memory.");
    } catch (const std::exception& failure) {
        std::snprintf(message, sizeof message, "%s", failure.what());
    }
    mexErrMsgIdAndTxt("twinbench:backend:failed", "%s", message);
}
