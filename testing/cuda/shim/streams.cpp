/* Streams run as late as they may, and no further than the host's wait requires. */
#include "state.h"

#include <deque>
#include <memory>
#include <vector>

struct ShimGraph {
    std::vector<std::function<void()>> work;
};

struct Queue {
    std::deque<std::function<void()>> waiting;
    int64_t done = 0;

    int64_t end() const {
        return done + (int64_t)waiting.size();
    }
    void run_to(int64_t mark) {
        if (done >= mark) return;
        const shim::Access access;
        for (; done < mark; done++) {
            waiting.front()();
            waiting.pop_front();
        }
    }
};

struct ShimStream {
    std::shared_ptr<Queue> queue = std::make_shared<Queue>();
};

struct ShimEvent {
    std::shared_ptr<Queue> queue;
    int64_t mark;
};

static cudaStream_t capturing;
static cudaGraph_t captured;

bool shim::is_capturing() {
    return capturing;
}

/* The default stream is refused: the product's streams do not wait for it. */
cudaError_t shim::enqueue(cudaStream_t stream, std::function<void()> work) {
    if (!stream) return cudaErrorInvalidValue;
    if (capturing && stream != capturing) return cudaErrorStreamCaptureUnsupported;
    if (capturing)
        captured->work.push_back(std::move(work));
    else
        stream->queue->waiting.push_back(std::move(work));
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    *stream = new ShimStream();
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const cudaError_t status = cudaStreamSynchronize(stream);
    delete stream;
    return status;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (capturing) return cudaErrorStreamCaptureUnsupported;
    shim::counts.synchronisations++;
    stream->queue->run_to(stream->queue->end());
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    *event = new ShimEvent();
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    if (capturing) return cudaErrorStreamCaptureUnsupported;
    *event = {stream->queue, stream->queue->end()};
    return cudaSuccess;
}

/* An event that has already happened makes nobody wait, and is not counted. */
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    if (capturing) return cudaErrorStreamCaptureUnsupported;
    shim::counts.synchronisations += event->queue->done < event->mark;
    event->queue->run_to(event->mark);
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    if (!event->queue) return cudaSuccess;
    return shim::enqueue(stream, [awaited = *event] { awaited.queue->run_to(awaited.mark); });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
    if (capturing || !stream) return cudaErrorStreamCaptureUnsupported;
    capturing = stream;
    captured = new ShimGraph();
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    if (stream != capturing) return cudaErrorInvalidValue;
    capturing = nullptr;
    *graph = captured;
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, void *, size_t *count) {
    *count = graph->work.size();
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph, int) {
    *ready = new ShimGraph(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) {
    return capturing ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    if (capturing) return cudaErrorStreamCaptureUnsupported;
    shim::counts.graph_launches++;
    return shim::enqueue(stream, [ready] {
        for (const auto &work : ready->work) work();
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    return cudaGraphDestroy(ready);
}
