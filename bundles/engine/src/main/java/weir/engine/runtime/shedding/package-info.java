/** The declaration, the plans and the steps that shed rows. */
@NullMarked
package weir.engine.runtime.shedding;

import org.jspecify.annotations.NullMarked;
