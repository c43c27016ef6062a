import { create } from '../ui/page.ts';

interface NumberSettings {
  readonly min: number;
  readonly max: number;
  readonly value?: number;
  readonly isWhole?: boolean;
  readonly isRequired?: boolean;
}

export function numberInput({
  min,
  max,
  value,
  isWhole,
  isRequired = false,
}: NumberSettings): HTMLInputElement {
  const step = isWhole ? '1' : 'any';
  return create('input', {
    type: 'number',
    min: `${min}`,
    max: `${max}`,
    step,
    value: `${value ?? ''}`,
    required: isRequired,
  });
}

export function fieldOf(label: string, ...controls: HTMLElement[]): HTMLElement {
  const field = create('label', { className: 'field' });
  field.append(label, ...controls);
  return field;
}
