/** The declaration, the plans and the steps that shed rows. */
@NullMarked
package weir.shedders.steps;

import org.jspecify.annotations.NullMarked;
