/** Internal: delivery inside one process, with a model of a link and with faults on request. */
@NullMarked
package dev.halocline.transport.mock;

import org.jspecify.annotations.NullMarked;
