/** Jobs and their threads: which queries run together, whose turn it is, and who notices a hang or a change of plug-ins. */
@NullMarked
package weir.engine.runtime.task;

import org.jspecify.annotations.NullMarked;
