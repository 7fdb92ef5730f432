/** Names the state of each step, and decides whether state that was saved fits the plan and the operators that are to go on from it. */
@NullMarked
package weir.engine.runtime.compatibility;

import org.jspecify.annotations.NullMarked;
