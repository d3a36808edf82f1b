package dev.halocline.gpu.cuda;

import dev.halocline.gpu.Event;
import dev.halocline.gpu.TimedEvent;
import jcuda.driver.CUevent;
import jcuda.driver.JCudaDriver;

sealed interface CudaEvent extends Event {
    CUevent handle();

    @Override
    default boolean isDone() {
        return Driver.isDone(JCudaDriver::cuEventQuery, handle());
    }

    record Plain(CUevent handle) implements CudaEvent {}

    record Timed(CUevent handle, CudaClock clock) implements CudaEvent, TimedEvent {
        @Override
        public long nanosSince(TimedEvent earlier) {
            return CudaClock.nanosBetween(((Timed) earlier).handle, handle);
        }

        @Override
        public long hostNanos() {
            return clock.hostNanos(handle);
        }
    }
}
