package dev.halocline.gpu.cuda;

import dev.halocline.gpu.Event;
import jcuda.driver.CUevent;
import jcuda.driver.JCudaDriver;

record CudaEvent(CUevent handle) implements Event {
    @Override
    public boolean isDone() {
        return Driver.isDone(JCudaDriver.cuEventQuery(handle));
    }

    @Override
    public long nanosSince(Event earlier) {
        float[] millis = {0};
        Driver.check(
                JCudaDriver.cuEventElapsedTime(millis, ((CudaEvent) earlier).handle, handle),
                "reading an event's time");
        return Math.round(millis[0] * 1e6);
    }
}
