// Calls three models in turn, as CMSSW modules do. Each line of input has three codes, three
// values and three codes; each line of output has the models' results or an error message.
#include <array>
#include <iostream>
#include <utility>

#include "ap_fixed.h"
#include "emulator.h"

int main() {
    hls4mlEmulator::ModelLoader one("./tagger_v1"), two("./tagger_v2"), three("./other_v1");
    auto first = one.load_model(), second = two.load_model(), third = three.load_model();
    std::cout.precision(17);
    double numbers[9];
    while (true) {
        for (double &number : numbers)
            if (!(std::cin >> number))
                return 0;
        ap_fixed<18, 13> codes[3] = {numbers[0], numbers[1], numbers[2]};
        const int integers[3] = {int(numbers[6]), int(numbers[7]), int(numbers[8])};
        std::pair<std::array<ap_fixed<32, 18, AP_RND_CONV, AP_SAT>, 2>, bool> both;
        double scores[2];
        float score;
        try {
            first->prepare_input(codes);
            second->prepare_input(numbers + 3);
            third->prepare_input(integers);
            for (auto &model : {first, second, third})
                model->predict();
            first->read_result(&both);
            second->read_result(scores);
            if (numbers[6] != integers[0]) // A fraction selects a wrong result type.
                third->read_result(scores);
            third->read_result(&score);
            std::cout << both.first[0].to_double() << ' ' << both.first[1].to_double() << ' '
                      << both.second << ' ' << scores[0] << ' ' << scores[1] << ' ' << score;
        } catch (const std::invalid_argument &error) {
            std::cout << error.what();
        }
        std::cout << '\n';
    }
}
