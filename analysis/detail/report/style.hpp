#pragma once

namespace komet::detail {

inline constexpr const char* report_style = R"(
body { margin: 0 auto; padding: 36px 24px 64px; max-width: 936px; color: #22272e; background: #fff;
       font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; font-weight: 600; }
h2 { margin: 40px 0 12px; padding-bottom: 6px; border-bottom: 1px solid #d5d9de; font-size: 18px; font-weight: 600;
     break-after: avoid; }
h3 { margin: 12px 0 4px; font-size: 14px; }
a { color: #1f5fa8; white-space: nowrap; }
.faint, figcaption { color: #59626d; }
.subtitle { margin: 2px 0 0; }
.headline { display: flex; flex-wrap: wrap; gap: 12px 48px; margin: 24px 0 16px; }
.headline b { display: block; font-size: 26px; font-weight: 600; line-height: 1.2; }
.warning { padding: 8px 14px; border-left: 3px solid #c8661b; background: #fbf3ec; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)); gap: 0 24px; }
figure { margin: 8px 0 20px; break-inside: avoid; }
figcaption { font-size: 13px; }
svg { display: block; max-width: 100%; height: auto; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 8px; border-bottom: 1px solid #e9ecef; text-align: left; vertical-align: top; }
th { border-bottom-color: #98a1ac; font-weight: 600; overflow-wrap: normal; }
.number { text-align: right; white-space: nowrap; }
.lists { columns: 320px; column-gap: 24px; }
.facts { display: inline-block; width: 100%; }
.facts td:first-child { width: 45%; padding-left: 0; color: #59626d; }
@media print { a { display: none; } }
)";

}  // namespace komet::detail
