/* A recording is a series of CUDA graphs, cut wherever the host has a step of its own to take.
 * On one rank it has none, so an iteration is one graph. */
#include "gpu.cuh"

#include <vector>

struct Recording {
    struct Segment {
        cudaGraphExec_t graph;      /* NULL if no work came before the step. */
        std::function<void()> step; /* Empty in the last segment. */
    };
    std::vector<Segment> segments;
};

namespace {

void begin_segment(Gpu *gpu) {
    check(cudaStreamBeginCapture(gpu->stream, cudaStreamCaptureModeThreadLocal),
          "starting a graph");
}

void end_segment(Gpu *gpu, std::function<void()> step) {
    cudaGraph_t captured;
    cudaGraphExec_t graph = nullptr;
    size_t nodes = 0;
    check(cudaStreamEndCapture(gpu->stream, &captured), "capturing a graph");
    check(cudaGraphGetNodes(captured, nullptr, &nodes), "counting a graph's nodes");
    if (nodes > 0) {
        check(cudaGraphInstantiateWithFlags(&graph, captured, 0), "building a graph");
        check(cudaGraphUpload(graph, gpu->stream), "uploading a graph");
    }
    check(cudaGraphDestroy(captured), "releasing a graph");
    gpu->recording->segments.push_back({graph, std::move(step)});
}

} // namespace

void on_host(Gpu *gpu, std::function<void()> step) {
    if (!gpu->recording) return step();
    end_segment(gpu, std::move(step));
    begin_segment(gpu);
}

Recording *recording_create(Device *device, void (*steps)(void *context), void *context) {
    Gpu *gpu = gpu_of(device);
    Recording *recording = gpu->recording = new Recording();
    begin_segment(gpu);
    steps(context);
    end_segment(gpu, nullptr);
    gpu->recording = nullptr;
    return recording;
}

void recording_replay(Device *device, Recording *recording) {
    for (const auto &[graph, step] : recording->segments) {
        if (graph) check(cudaGraphLaunch(graph, gpu_of(device)->stream), "launching a graph");
        if (step) step();
    }
}

void recording_destroy(Device *device, Recording *recording) {
    if (!recording) return;
    finish_stream(device);
    for (const Recording::Segment &segment : recording->segments)
        if (segment.graph) check(cudaGraphExecDestroy(segment.graph), "releasing a graph");
    delete recording;
}
